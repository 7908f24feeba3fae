// The headers that give a page shared memory, and so threads, on a host that does not send them.
import { isWebKit } from "../../../wasm/src/workers.js";
import { hasHashInName } from "./files.js";
import { PAGE } from "./versions.js";

const HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  // Unlike `require-corp`, this lets cells load all from other sites that they could before.
  "Cross-Origin-Embedder-Policy": "credentialless",
};

/** Other pages below the site's folder are not Sampan's. A page in a frame cannot be isolated. */
function needsHeaders(path: string, { destination }: Request): boolean {
  if (path === PAGE) return destination === "document";
  return path === "sandbox.html" || hasHashInName(path);
}

/** WebKit would gain no threads, and would refuse the sandbox. */
export function isolated(response: Response, path: string, request: Request): Response {
  if (!response.ok || !needsHeaders(path, request) || isWebKit()) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(HEADERS)) {
    if (!headers.has(name)) headers.set(name, value);
  }
  return new Response(response.body, { status: response.status, headers });
}
