import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cached } from "../cache.js";
import { Failure } from "../failure.js";

export class Unreachable extends Failure {}

/** How long a server may take to start answering, so that a closed network costs little. */
const timeoutMs = 5000;

/**
 * These packages and all that they depend on.
 * @param {string[]} names
 * @param {import("./pyodide.js").Packages} packages
 */
export function withDependencies(names, packages) {
  const all = new Set(names);
  for (const name of all) for (const dependency of packages[name].depends) all.add(dependency);
  return Object.fromEntries([...all].map((name) => [name, packages[name]]));
}

/**
 * @param {import("./pyodide.js").Packages} packages
 * @param {string} base the URL of their folder
 * @returns {Promise<string>} a folder of their wheels, each checked against its digest
 */
export function downloadWheels(packages, base) {
  return cached("pyodide-wheels", packages, async (folder) => {
    for (const { file_name, sha256 } of Object.values(packages)) {
      const url = `${base.replace(/\/$/, "")}/${file_name}`;
      const bytes = await download(url);
      if (createHash("sha256").update(bytes).digest("hex") !== sha256) {
        throw new Failure(`${url} does not have the SHA-256 that Pyodide's lock file gives.`);
      }
      await writeFile(join(folder, file_name), bytes);
    }
  });
}

/** @param {string} url */
async function download(url) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(new Error("no answer")), timeoutMs);
  try {
    const response = await fetch(url, { signal: request.signal });
    clearTimeout(timer);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new Unreachable(`Cannot download ${url}: ${/** @type {Error} */ (error).message}.`);
  } finally {
    clearTimeout(timer);
    request.abort();
  }
}
