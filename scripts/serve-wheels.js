import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { packageOfFile } from "../python/host/lock.js";
import { obtain } from "../python/host/wheels.js";
import { say } from "./progress.js";

/**
 * Answers with any file of Pyodide's lock file: from the bundled ones, or fetched once.
 * @param {string} bundled their folder
 * @param {string} file
 * @param {import("node:http").ServerResponse} response
 */
export async function serveWheel(bundled, file, response) {
  const wheel = packageOfFile(file);
  if (!wheel) return response.writeHead(404).end();
  try {
    const path = existsSync(join(bundled, file)) ? join(bundled, file) : await obtain(wheel);
    return response.end(await readFile(path));
  } catch (error) {
    say(`The notebook wants ${wheel.name}: ${/** @type {Error} */ (error).message}`);
    return response.writeHead(404).end();
  }
}
