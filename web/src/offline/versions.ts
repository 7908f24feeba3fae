// Each version of a site has a cache. Whoever needs one holds a shared lock of the same name.

/** Only the current version's cache holds this file, which it gets once it has all the others. */
export const PAGE = "index.html";

/** No URL holds a space, so a site's prefix never matches that of a site in a folder below it. */
const prefix = (site: string) => `sampan ${site} `;

export const cacheName = (site: string, version: string) => prefix(site) + version;

/** The names of this site's caches, newest first. */
export async function cacheNames(site: string): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix(site))).reverse();
}

/** The same names, with the current version's in front. */
export async function currentFirst(site: string): Promise<Set<string>> {
  const names = await cacheNames(site);
  for (const cacheName of names) {
    if (await caches.match(site + PAGE, { cacheName })) return new Set([cacheName, ...names]);
  }
  return new Set(names);
}

export async function makeCurrent(site: string, name: string, page: Response): Promise<void> {
  await (await caches.open(name)).put(site + PAGE, page);
  for (const other of await cacheNames(site)) {
    if (other !== name) await (await caches.open(other)).delete(site + PAGE);
  }
}

export function whileUsing<T>(name: string, action: () => Promise<T>): Promise<T> {
  return navigator.locks.request(name, { mode: "shared" }, action);
}

/** The names of the versions that a page has open, or that a worker is storing. */
export async function namesInUse(site: string): Promise<Set<string>> {
  const { held = [] } = await navigator.locks.query();
  return new Set(held.map(({ name = "" }) => name).filter((name) => name.startsWith(prefix(site))));
}

export async function deleteUnlessUsed(name: string): Promise<void> {
  await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && caches.delete(name));
}
