// Wheels, data sets and a teacher's data, which are stored when they are first fetched.
import {
  checked,
  download,
  hashOf,
  isIntact,
  keyOf,
  type Progress,
  type Site,
  storedCopy,
} from "./files.js";
import { MANIFEST_KEY } from "./store.js";
import { cacheName, namesInUse } from "./versions.js";

interface Job {
  response: Promise<Response>;
  arrived: number;
}

const PROGRESS_EVERY_MS = 200;
const jobs = new Map<string, Job>();

/**
 * The version of the open pages, if they agree on this file and store it on use. It need not be
 * that of this worker, which goes on until its last page has closed.
 */
export async function versionFor(own: Site, path: string): Promise<Site | undefined> {
  const read = async (name: string): Promise<Site | undefined> =>
    name === cacheName(own.url, own.version)
      ? own
      : (await caches.match(own.url + MANIFEST_KEY, { cacheName: name }))?.json();
  const sites = await Promise.all(Array.from(await namesInUse(own.url), read));
  const hashes = new Set(sites.map((site) => site?.onUse[path]?.hash));
  return hashes.size === 1 && !hashes.has(undefined) ? sites[0] : undefined;
}

async function obtain(site: Site, path: string, progress: Progress, begun?: Response) {
  const stored = await storedCopy(site, path);
  if (stored) return stored;
  const response = await (begun ? checked(site, path, begun) : download(site, path, progress));
  if (!response.ok) return response;
  if (!isIntact(site, path, response)) {
    const problem = `The site's ${path} is damaged, or newer than this page. Reload, and try again`;
    const headers = { "Sampan-Problem": encodeURIComponent(problem) };
    return new Response(problem, { status: 502, headers });
  }
  // On a full disk, the file is still of use.
  await caches
    .open(cacheName(site.url, site.version))
    .then((cache) => cache.put(keyOf(site, path), response.clone()))
    .catch(() => {});
  return response;
}

/** Gets and stores the file, once for all who ask meanwhile. Its download may have `begun`. */
export function keep(site: Site, path: string, begun?: Response): Job {
  const key = `${path} ${hashOf(site, path)}`;
  const progress = (arrived: number) => Object.assign(job, { arrived });
  const job: Job = jobs.get(key) ?? {
    response: obtain(site, path, progress, begun).finally(() => jobs.delete(key)),
    arrived: 0,
  };
  jobs.set(key, job);
  return job;
}

/** A teacher may have changed their file on the host, so it is passed on whatever its hash. */
async function passOn(site: Site, path: string, event: FetchEvent): Promise<Response> {
  const response = await fetch(event.request);
  event.waitUntil(keep(site, path, response.clone()).response.catch(() => {}));
  return response;
}

export async function answerOnUse(site: Site, path: string, event: FetchEvent): Promise<Response> {
  if (path.startsWith("notebooks/"))
    return (await storedCopy(site, path)) ?? passOn(site, path, event);
  const job = keep(site, path);
  if (event.request.method === "GET") return (await job.response).clone();
  // A kernel asks how far the download is. See kernel/transfer.ts.
  event.waitUntil(job.response.catch(() => {}));
  const done = await Promise.race([
    job.response,
    new Promise<undefined>((resolve) => setTimeout(resolve, PROGRESS_EVERY_MS)),
  ]);
  if (done) return new Response(null, done);
  const { size } = site.onUse[path];
  const headers = { "Sampan-Arrived": `${Math.min(job.arrived, size)}`, "Sampan-Size": `${size}` };
  return new Response(null, { status: 202, headers });
}
