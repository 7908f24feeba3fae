import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../paths.js";

/**
 * A package as Pyodide's lock file describes it.
 * @typedef {object} Locked
 * @property {string} version
 * @property {string} file_name
 * @property {string} sha256
 * @property {string[]} imports
 * @property {string[]} depends
 *
 * @typedef {Record<string, Locked>} Packages
 */

const folder = join(root, "node_modules/pyodide");

/** @param {string} name */
const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));

/** @type {{ info: { python: string, abi_version: string }, packages: Packages }} */
export const lock = read("pyodide-lock.json");
export const cdn = `https://cdn.jsdelivr.net/pyodide/v${read("package.json").version}/full`;
export const standardLibrary = join(folder, "python_stdlib.zip");
