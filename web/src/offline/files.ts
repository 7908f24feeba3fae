// The files of one version of a site, and the checks that they pass before they are stored.
import { cacheNames, PAGE } from "./versions.js";

export interface Site {
  /** The folder's URL. */
  url: string;
  version: string;
  /** The SHA-256 of each file that is stored at once, by its path. */
  files: Record<string, string>;
  /** The files that are stored when they are first fetched. */
  onUse: Record<string, { hash: string; size: number }>;
}

export type Progress = (arrived: number) => void;

/** On a stored response, the hash of the file that `sampan site` wrote, or else of its own body. */
export const HASH_HEADER = "Sampan-Hash";
const GZIP_START = 0x1f;

export const hashOf = (site: Site, path: string) => site.files[path] ?? site.onUse[path].hash;

/** The one spelling of a file's URL under which it is stored. */
export function keyOf(site: Site, path: string): string {
  return site.url + path.split("/").map(encodeURIComponent).join("/");
}

export function pathOf(site: Site, url: string): string | undefined {
  if (!url.startsWith(site.url)) return undefined;
  try {
    return (
      decodeURIComponent(new URL(url).pathname.slice(new URL(site.url).pathname.length)) || PAGE
    );
  } catch {
    return undefined;
  }
}

/** Vite puts a hash of the contents into these names. */
export const hasHashInName = (path: string) => path.startsWith("assets/");

/** Some hosts answer for every missing file with the front page. */
const isFrontPage = (path: string, { headers }: Response) =>
  headers.get("Content-Type")?.startsWith("text/html") && !/\.html?$/i.test(path);

export const isIntact = (site: Site, path: string, response?: Response) =>
  response?.headers.get(HASH_HEADER) === hashOf(site, path);

/** The file from whichever version has stored the same. */
export async function storedCopy(site: Site, path: string): Promise<Response | undefined> {
  for (const cacheName of await cacheNames(site.url).catch(() => [])) {
    const stored = await caches.match(keyOf(site, path), { cacheName }).catch(() => undefined);
    if (isIntact(site, path, stored)) return stored;
  }
  return undefined;
}

async function sha256(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Git may have changed the line ends of a teacher's text on its way to the host. */
function withOtherLineEnds(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const [from, to] = text.includes("\r\n") ? ["\r\n", "\n"] : ["\n", "\r\n"];
  return new TextEncoder().encode(text.replaceAll(from, to));
}

/** Whether these are the file's contents after a change that hosts are known to make. */
async function isEquivalent(site: Site, path: string, bytes: Uint8Array): Promise<boolean> {
  // Hosts add scripts to pages.
  if (path === PAGE) return new TextDecoder().decode(bytes).includes(site.version);
  // Some have the browser unpack a .gz file, which also checks it.
  if (path.endsWith(".gz")) return bytes.length > 0 && bytes[0] !== GZIP_START;
  if (!path.startsWith("notebooks/")) return false;
  return (await sha256(withOtherLineEnds(bytes))) === hashOf(site, path);
}

/** The host's answer as it is stored, with its hash. */
export async function checked(site: Site, path: string, response: Response, progress?: Progress) {
  if (!response.ok || isFrontPage(path, response)) {
    return new Response(null, { status: response.ok ? 404 : response.status });
  }
  let arrived = 0;
  const counter: Transformer<Uint8Array, Uint8Array> = {
    transform(piece, output) {
      arrived += piece.length;
      progress?.(arrived);
      output.enqueue(piece);
    },
  };
  const counted = new Response(response.body?.pipeThrough(new TransformStream(counter)));
  const bytes = new Uint8Array(await counted.arrayBuffer());
  const [hash, wanted] = [await sha256(bytes), hashOf(site, path)];
  // The host's other headers stay, since they may isolate the page.
  const headers = new Headers(response.headers);
  for (const name of ["Content-Encoding", "Content-Length", "Vary"]) headers.delete(name);
  const isSame = hash === wanted || (await isEquivalent(site, path, bytes));
  headers.set(HASH_HEADER, isSame ? wanted : hash);
  return new Response(bytes, { headers });
}

/** What the host has at this path. If that is not the file, the browser's cache may be to blame. */
export async function download(site: Site, path: string, progress?: Progress): Promise<Response> {
  // The address that the page has used, so that the browser's own cache can answer.
  const url = keyOf(site, path) + (hasHashInName(path) ? "" : `?v=${hashOf(site, path)}`);
  const attempt = async (cache: RequestCache) =>
    checked(site, path, await fetch(url, { cache }), progress);
  const first = await attempt("default").catch(() => undefined);
  return first && isIntact(site, path, first) ? first : attempt("reload");
}
