// Gets the files of the packages in Pyodide's lock file onto this machine, once.
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { canonical, pyodideVersion } from "./lock.js";
import { cacheDirectory } from "./settings.js";

/** @import { Package } from "./lock.js" */

export class WheelError extends Error {}
/** No server that was asked has the file. Unlike a wrong hash, that is a reason to look elsewhere. */
export class Unreachable extends WheelError {}

/** How long Pyodide's server may take to start answering, so that a closed network costs little. */
const CDN_TIMEOUT_MS = 5000;
const TIMEOUT_MS = 120_000;
const { env } = process;

/** @param {Package} wheel */
export function cachedPath({ file_name }) {
  return join(cacheDirectory(), "wheels", pyodideVersion, file_name);
}

/**
 * From Pyodide's distribution or, for pure Python where that cannot be reached, from PyPI.
 * @param {Package} wheel
 * @returns {Promise<string>} its path in the cache
 */
export async function obtain(wheel) {
  const path = cachedPath(wheel);
  if (existsSync(path)) return path;
  const contents = await fromPyodide(wheel).catch((error) => {
    if (error instanceof Unreachable && wheel.file_name.endsWith("-any.whl"))
      return fromPypi(wheel);
    throw error;
  });
  await writeWhole(path, contents);
  return path;
}

/**
 * A running notebook may look for the file at any time, and must never find half of it.
 * @param {string} path
 * @param {Uint8Array} contents
 */
export async function writeWhole(path, contents) {
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, path);
}

/** @param {Package} wheel */
async function fromPyodide({ file_name, sha256 }) {
  const base = env.SAMPAN_PYODIDE_CDN || `https://cdn.jsdelivr.net/pyodide/v${pyodideVersion}/full`;
  if (base === "off") throw new Unreachable("SAMPAN_PYODIDE_CDN is off");
  return checked(`${base.replace(/\/$/, "")}/${file_name}`, sha256, CDN_TIMEOUT_MS);
}

/**
 * Pyodide repacks its wheels, so the hash of this one is the index's.
 * @param {Package} wheel
 */
async function fromPypi({ name, file_name }) {
  const index = (env.PIP_INDEX_URL || "https://pypi.org/simple").replace(/\/$/, "");
  const page = `${index}/${canonical(name)}/`;
  const links = String(await download(page)).matchAll(/href="([^"#]+)#sha256=(\w+)"/g);
  const [, href, sha256] = [...links].find(([, href]) => href.endsWith(`/${file_name}`)) ?? [];
  if (!href) throw new Unreachable(`${page} does not list ${file_name}`);
  return checked(new URL(href, page).href, sha256);
}

/**
 * @param {string} url
 * @param {string} sha256
 */
export async function checked(url, sha256, timeoutMs = TIMEOUT_MS) {
  const contents = await download(url, timeoutMs);
  if (createHash("sha256").update(contents).digest("hex") === sha256) return contents;
  throw new WheelError(`${url} does not have the SHA-256 ${sha256}`);
}

/** @param {string} url */
async function download(url, timeoutMs = TIMEOUT_MS) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(new Error("no answer")), timeoutMs);
  try {
    const response = await fetch(url, { signal: request.signal });
    clearTimeout(timer);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new Unreachable(`cannot download ${url}: ${/** @type {Error} */ (error).message}`);
  } finally {
    clearTimeout(timer);
    request.abort();
  }
}
