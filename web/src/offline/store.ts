// Fills the cache of one version of a site.
import { cacheName, cacheNames, makeCurrent, PAGE, whileUsing } from "./versions.js";

export interface Site {
  /** The folder's URL. */
  url: string;
  version: string;
  /** The SHA-256 of each file, by its path. */
  files: Record<string, string>;
}

/** On a stored response, the hash of its body. */
export const HASH_HEADER = "Sampan-Hash";
const DOWNLOADS_AT_ONCE = 4;

/** The one spelling of a file's URL under which it is stored. */
export function keyOf(site: Site, path: string): string {
  return site.url + path.split("/").map(encodeURIComponent).join("/");
}

/** Vite puts a hash of the contents into these names. */
export const hasHashInName = (path: string) => path.startsWith("assets/");

async function sha256(bytes: ArrayBuffer): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Hosts add scripts to pages, unpack .gz files, and change the line ends in a teacher's files. */
function mayDiffer(site: Site, path: string, bytes: ArrayBuffer, headers: Headers): boolean {
  if (path === PAGE) return new TextDecoder().decode(bytes).includes(site.version);
  const isFrontPage =
    headers.get("Content-Type")?.startsWith("text/html") && !/\.html?$/.test(path);
  return /^notebooks\/|\.gz$/.test(path) && !isFrontPage;
}

async function download(site: Site, path: string, cache: RequestCache): Promise<Response> {
  // The address that the page has used, so that the browser's own cache can answer.
  const query = hasHashInName(path) ? "" : `?v=${site.files[path]}`;
  const response = await fetch(keyOf(site, path) + query, { cache });
  if (!response.ok) throw new Error(`${path} answered with status ${response.status}`);
  const bytes = await response.arrayBuffer();
  const hash = await sha256(bytes);
  if (hash !== site.files[path] && !mayDiffer(site, path, bytes, response.headers)) {
    throw new Error(`${path} is not the file that \`sampan site\` wrote`);
  }
  // The host's other headers stay, since they may isolate the page.
  const headers = new Headers(response.headers);
  for (const name of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(name);
  headers.set(HASH_HEADER, hash);
  return new Response(bytes, { headers });
}

async function obtain(site: Site, path: string): Promise<Response> {
  for (const cacheName of await cacheNames(site.url)) {
    const earlier = await caches.match(keyOf(site, path), { cacheName });
    if (earlier?.headers.get(HASH_HEADER) === site.files[path]) return earlier;
  }
  return download(site, path, "default").catch(() => download(site, path, "reload"));
}

/** Adds what the cache lacks, so a visit that is cut short leaves less for the next. */
export function store(site: Site): Promise<void> {
  const name = cacheName(site.url, site.version);
  return whileUsing(name, async () => {
    const cache = await caches.open(name);
    const present = new Set((await cache.keys()).map(({ url }) => url));
    const missing = Object.keys(site.files).filter((path) => !present.has(keyOf(site, path)));
    const queue = missing.filter((path) => path !== PAGE).values();
    const drain = async () => {
      for (const path of queue) await cache.put(keyOf(site, path), await obtain(site, path));
    };
    await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, drain));
    if (missing.includes(PAGE)) await makeCurrent(site.url, name, await obtain(site, PAGE));
  });
}
