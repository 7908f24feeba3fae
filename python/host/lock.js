// Pyodide's lock file. This is JavaScript, since the build scripts need it before tsc has run.
import { createRequire } from "node:module";

/**
 * @typedef {object} Package
 * @property {string} name
 * @property {string} version
 * @property {string} file_name
 * @property {string} sha256
 * @property {string[]} imports
 * @property {string[]} depends
 * @property {"package" | "cpython_module" | "shared_library"} package_type
 */

const require = createRequire(import.meta.url);

/** @type {{ info: { python: string, abi_version: string }, packages: Record<string, Package> }} */
export const lock = require("pyodide/pyodide-lock.json");
/** @type {string} */
export const pyodideVersion = require("pyodide/package.json").version;
export const standardLibrary = require.resolve("pyodide/python_stdlib.zip");

/** What the npm package and every site hold, with their dependencies. */
export const BUNDLED = ["numpy", "pillow", "matplotlib", "pandas", "ipython", "requests", "tqdm"];

/**
 * The one spelling of a package's name, by PEP 503.
 * @param {string} name
 */
export const canonical = (name) => name.toLowerCase().replace(/[-_.]+/g, "-");

/** @param {string[]} names of packages in the lock file */
export function withDependencies(names) {
  const all = new Set(names.map((name) => lock.packages[canonical(name)]));
  for (const { depends } of all)
    for (const name of depends) all.add(lock.packages[canonical(name)]);
  return [...all];
}

/** @param {string} file */
export const packageOfFile = (file) =>
  Object.values(lock.packages).find(({ file_name }) => file_name === file);
