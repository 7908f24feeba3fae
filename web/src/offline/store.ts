// Fills the cache of one version of a site with all that is stored at once.
import { download, isIntact, keyOf, type Site, storedCopy } from "./files.js";
import { cacheName, cacheNames, makeCurrent, PAGE, whileUsing } from "./versions.js";

/** In each version's cache, its `Site`, for the worker of another version that serves its pages. */
export const MANIFEST_KEY = "?manifest";
const DOWNLOADS_AT_ONCE = 4;

/** A few at a time. */
export async function forEach(paths: string[], action: (path: string) => Promise<unknown>) {
  const queue = paths.values();
  const drain = async () => {
    for (const path of queue) await action(path);
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, drain));
}

/** The URLs of all that these caches hold. */
async function keysIn(...names: string[]): Promise<Set<string>> {
  const requests = await Promise.all(names.map(async (name) => (await caches.open(name)).keys()));
  return new Set(requests.flat().map(({ url }) => url));
}

async function obtain(site: Site, path: string): Promise<Response> {
  const response = (await storedCopy(site, path)) ?? (await download(site, path));
  if (!response.ok) throw new Error(`${path} answered with status ${response.status}`);
  // A teacher may have mended a notebook on the host.
  if (isIntact(site, path, response) || path.startsWith("notebooks/")) return response;
  throw new Error(`${path} is not the file that \`sampan site\` wrote`);
}

/** The paths of these files that the version's cache does not hold. */
export async function lacking(site: Site, files: object): Promise<string[]> {
  const present = await keysIn(cacheName(site.url, site.version));
  return Object.keys(files).filter((path) => !present.has(keyOf(site, path)));
}

/** What a reader has used under other versions stays stored, unless it has changed. */
export async function carryOver(site: Site): Promise<void> {
  const cache = await caches.open(cacheName(site.url, site.version));
  const used = await keysIn(...(await cacheNames(site.url)));
  for (const path of await lacking(site, site.onUse)) {
    const copy = used.has(keyOf(site, path)) && (await storedCopy(site, path));
    if (copy) await cache.put(keyOf(site, path), copy);
  }
}

/** Adds what the cache lacks, so a visit that is cut short leaves less for the next. */
export function store(site: Site): Promise<void> {
  const name = cacheName(site.url, site.version);
  return whileUsing(name, async () => {
    const cache = await caches.open(name);
    await cache.put(site.url + MANIFEST_KEY, new Response(JSON.stringify(site)));
    const missing = await lacking(site, site.files);
    await forEach(
      missing.filter((path) => path !== PAGE),
      async (path) => cache.put(keyOf(site, path), await obtain(site, path)),
    );
    await carryOver(site);
    if (missing.includes(PAGE)) await makeCurrent(site.url, name, await obtain(site, PAGE));
  });
}
