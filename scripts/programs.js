import { basename, delimiter } from "node:path";
import { execa } from "execa";
import lookUp from "which";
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
export async function run([program, ...args], options) {
  await execa(program, args, { cwd: root, stdio: "inherit", ...options }).catch(failure(program));
}

/**
 * Runs a program and returns its stdout. What it prints is shown only if it fails.
 * @param {string[]} command
 * @param {Options} [options]
 */
export async function capture([program, ...args], options) {
  const running = execa(program, args, { cwd: root, stdin: "ignore", all: true, ...options });
  return (await running.catch(failure(program))).stdout.trim();
}

/**
 * @param {string} program
 * @returns {(error: import("execa").ExecaError) => never}
 */
const failure =
  (program) =>
  ({ all, exitCode, signal, originalMessage }) => {
    if (!exitCode && !signal) throw new Failure(`Cannot run ${program}: ${originalMessage}`);
    const printed = all ? `${all}\n` : "";
    throw new Failure(
      `${printed}${basename(program)} failed with ${signal ?? `status ${exitCode}`}.`,
    );
  };

/**
 * The path of the first of these programs that is installed.
 * @param {string[]} names names to look up on PATH, or paths
 */
export const which = (...names) =>
  names.flatMap((name) => lookUp.sync(name, { nothrow: true }) ?? []).at(0);

/** @param {string} folder */
export function pathWith(folder) {
  return folder + delimiter + process.env.PATH;
}
