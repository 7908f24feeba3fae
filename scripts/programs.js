import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { Failure } from "./failure.js";
import { root } from "./paths.js";

/**
 * @typedef {object} Options
 * @property {string} [cwd] the checkout, unless given
 * @property {NodeJS.ProcessEnv} [env] added to this process's environment
 */

/**
 * Runs a program on this terminal.
 * @param {string[]} command
 * @param {Options} [options]
 */
export async function run(command, options) {
  await launch(command, "inherit", options).done;
}

/**
 * Runs a program and returns its stdout. What it prints is shown only if it fails.
 * @param {string[]} command
 * @param {Options} [options]
 */
export async function capture(command, options) {
  const { child, done } = launch(command, ["ignore", "pipe", "pipe"], options);
  const output = Promise.all([child.stdout, child.stderr].map((pipe) => (pipe ? text(pipe) : "")));
  try {
    await done;
  } catch (error) {
    throw new Failure((await output).join("") + /** @type {Error} */ (error).message);
  }
  return (await output)[0].trim();
}

/**
 * @param {string[]} command
 * @param {import("node:child_process").StdioOptions} stdio
 * @param {Options} [options]
 */
export function launch([program, ...args], stdio, { cwd = root, env } = {}) {
  const child = spawn(program, args, { cwd, stdio, env: { ...process.env, ...env } });
  /** @type {Promise<void>} */
  const done = new Promise((succeed, fail) => {
    child.on("error", (error) => fail(new Failure(`Cannot run ${program}: ${error.message}`)));
    child.on("close", (status, signal) => {
      if (status === 0) return succeed();
      fail(new Failure(`${basename(program)} failed with ${signal ?? `status ${status}`}.`));
    });
  });
  return { child, done };
}

/**
 * The path of the first of these programs that is installed.
 * @param {string[]} names names to look up on PATH, or paths
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(isProgram);
}

/** @param {string} folder */
export function pathWith(folder) {
  return folder + delimiter + process.env.PATH;
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
