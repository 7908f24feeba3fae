// Each version of a site has a cache. Whoever needs one holds a shared lock of the same name.

/** No URL holds a space, so a site's prefix never matches that of a site in a folder below it. */
const prefix = (site: string) => `sampan ${site} `;

export const cacheName = (site: string, version: string) => prefix(site) + version;

/** The names of this site's caches, newest first. */
export async function cacheNames(site: string): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix(site))).reverse();
}

export function whileUsing<T>(name: string, action: () => Promise<T>): Promise<T> {
  return navigator.locks.request(name, { mode: "shared" }, action);
}

export async function deleteUnlessUsed(name: string): Promise<void> {
  await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && caches.delete(name));
}
