// Chooses between the host and the stored versions, for one request.
import { HASH_HEADER, hasHashInName, keyOf, pathOf, type Site } from "./files.js";
import { currentFirst } from "./versions.js";

/** How long a silent host may hold up a file that is stored. */
const TIMEOUT_MS = 3000;

/** The file with this hash from a version that has this script: the current, if it can. */
async function findStored(site: Site, path: string, hash: string | null, script?: string) {
  for (const cacheName of await currentFirst(site.url)) {
    if (script && !(await caches.match(script, { cacheName }))) continue;
    const stored = await caches.match(keyOf(site, path), { cacheName });
    if (stored && (!hash || stored.headers.get(HASH_HEADER) === hash)) return stored;
  }
  return undefined;
}

async function preferHost(request: Request, stored: Response): Promise<Response> {
  const fresh = await Promise.race([
    fetch(request, { cache: "no-cache" }).catch(() => undefined),
    new Promise<undefined>((resolve) => setTimeout(resolve, TIMEOUT_MS)),
  ]);
  // A site that was moved or taken down must not live on, but an open page keeps its files.
  const counts = fresh && (request.mode === "navigate" ? fresh.status < 500 : fresh.ok);
  return counts ? fresh : stored;
}

/** The script that asks, if one does. In Firefox, `clients.get` hangs while a kernel blocks. */
function scriptOf(site: Site, { referrer }: Request): string | undefined {
  return hasHashInName(pathOf(site, referrer) ?? "") ? referrer : undefined;
}

/**
 * The page, a teacher's files and the data sets come from the host while it answers, so that a new
 * version shows at once. Versions cannot mix: all else has a hash in its address, or is asked for by
 * a script, which has one in its own.
 */
export async function answer(site: Site, path: string, request: Request): Promise<Response> {
  const hash = path.startsWith("pyodide/") ? new URL(request.url).searchParams.get("v") : null;
  const script = /^(notebooks|datasets)\//.test(path) ? undefined : scriptOf(site, request);
  const stored = await findStored(site, path, hash, script).catch(() => undefined);
  if (!stored) return fetch(request);
  return hash || script || hasHashInName(path) ? stored : preferHost(request, stored);
}
