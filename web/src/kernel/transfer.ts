// Python's downloads, which block the worker.
import type { Platform } from "../../../python/host/start.js";
import type { Site } from "./site.js";

type Download = Parameters<Platform["download"]>;

/** Python's heap never shrinks, so it gets a large file in pieces. */
const PIECE = 2 ** 22;

function askToFetch(url: URL): XMLHttpRequest | undefined {
  const request = new XMLHttpRequest();
  request.open("HEAD", url, false);
  request.setRequestHeader("Prefer", "respond-async");
  try {
    request.send();
    return request;
  } catch {
    return undefined;
  }
}

/**
 * A request that blocks reports no progress, and Stop cannot end it. So `npm start` and the service
 * worker fetch a file in the background if asked to, and answer 202 until they have it. A plain
 * host answers at once. Returns the problem, if they name one.
 */
function waitFor(url: URL, watch: Download[2]): string | undefined {
  for (;;) {
    const answer = askToFetch(url);
    const header = (name: string) => answer?.getResponseHeader(`Sampan-${name}`) ?? "";
    if (answer?.status !== 202 || !header("Size")) return decodeURIComponent(header("Problem"));
    watch(Number(header("Arrived")), Number(header("Size")));
  }
}

export function transfer(site: Site, ...[address, receive, watch]: Download): string | undefined {
  const isOnSite = !/^https?:/i.test(address);
  // A sandbox reaches the site only through the page.
  if (address.startsWith("datasets/") && origin !== "null") {
    const problem = waitFor(new URL(address, site.url), watch);
    if (problem) return problem;
  }
  let file: Uint8Array | undefined;
  try {
    file = site.read(address);
  } catch {
    return isOnSite
      ? `The site cannot be reached, and this browser has not stored its ${address}`
      : "the browser is offline, or the server does not let other sites read its files";
  }
  if (!file) return isOnSite ? `This site has no ${address}` : "the server has no such file";
  for (let start = 0; start < file.length; start += PIECE) {
    receive(file.subarray(start, start + PIECE), file.length);
  }
  return undefined;
}
