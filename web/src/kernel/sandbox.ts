// The worker of a notebook that is not trusted. It has an origin of its own, and so no way to the
// store, to the site's stored copy, or even to the site's files, which the page fetches for it.
import { FILES } from "virtual:start-files";
import core from "../../../wasm/src/generated/core.wasm?url";
import coreWithFma from "../../../wasm/src/generated/core-fma.wasm?url";
import { type Connection, SITE, WORKER } from "./connection.js";
import { fetchCounted } from "./download.js";
import type { Report, Request } from "./protocol.js";

type Copy = [url: string, contents: Uint8Array<ArrayBuffer>];

/** How much of the start is done once the files are here, as in boot.ts. */
const DOWNLOADED = 0.8;

/** The folders from which the worker may ask for files as it runs. */
const READABLE = ["wheels/", "data/", "datasets/", "notebooks/"];

async function copy(address: string): Promise<Copy> {
  const url = new URL(address, SITE).href;
  const response = await fetchCounted(url, () => {});
  return [url.split("?")[0], new Uint8Array(await response.arrayBuffer())];
}

async function copySite(progress: (fraction: number) => void): Promise<Map<Copy[0], Copy[1]>> {
  const python = Object.entries(FILES).map(([path, { hash }]) => `${path}?v=${hash}`);
  const all = [WORKER, core, coreWithFma, ...python];
  let done = 0;
  const count = () => progress((DOWNLOADED * ++done) / all.length);
  return new Map(await Promise.all(all.map((url) => copy(url).finally(count))));
}

async function wantedFile(address: string): Promise<Blob | undefined> {
  const { href } = new URL(address);
  // A host may decode these, and then leave the folder.
  const hasEscapedSlash = /%2f|%5c/i.test(href.slice(SITE.length));
  if (hasEscapedSlash || !READABLE.some((folder) => href.startsWith(SITE + folder))) return;
  const fresh = (url: string) => fetch(url, { cache: "no-cache" });
  return (await fetchCounted(href, () => {}, fresh)).blob();
}

/** A worker without an origin cannot be a module. The bundle imports nothing, and so need not be. */
const asClassicScript = (module: string) =>
  `(async () => {"use strict";${module.replaceAll("import.meta", `({url:${JSON.stringify(WORKER)}})`)}\n})()`;

export function connectInSandbox(receive: (report: Report) => void): Connection {
  const { port1: port, port2 } = new MessageChannel();
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  let isOpen = true;
  const hear = (report: Report) => {
    const isBehind = report[0] === "progress" && report[1] <= DOWNLOADED;
    if (isOpen && !isBehind) receive(report);
  };

  async function start(): Promise<void> {
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
    frame.src = `${SITE}sandbox.html`;
    // The body belongs to the views.
    document.head.append(frame);
    const copies = await copySite((fraction) => isOpen && receive(["progress", fraction]));
    const script = asClassicScript(new TextDecoder().decode(copies.get(WORKER)));
    await loaded;
    const inner = frame.contentDocument?.querySelector("iframe")?.contentWindow;
    if (!inner) throw new Error(`${frame.src} did not load`);
    inner.postMessage(script, "*", [port2]);
    port.postMessage({
      type: "start",
      site: SITE,
      sandbox: { copies, tickets: [] },
    } satisfies Request);
  }

  port.onmessage = async ({ data }) => {
    if (data[0] !== "wanted") return hear(data);
    port.postMessage({ type: "file", blob: await wantedFile(data[1]).catch(() => undefined) });
  };
  start().catch((error) => hear(["dead", String(error)]));
  return {
    send(request) {
      if (request.type !== "line") return port.postMessage(request);
      const blob = request.line === undefined ? undefined : new Blob([request.line]);
      port.postMessage({ type: "file", blob });
    },
    close() {
      isOpen = false;
      port.close();
      frame.remove();
    },
  };
}
