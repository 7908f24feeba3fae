import { Failure, report } from "./failure.js";
import { say, since } from "./progress.js";

/** @typedef {Record<string, () => Promise<unknown>>} Tasks */

/**
 * The tasks with these names, or all when there is none. `core` also names each `core-…`, and
 * `no-core` leaves those out.
 * @param {Tasks} tasks
 * @param {string[]} names
 * @param {Tasks} [extra] those that run only when they are named
 * @returns {Tasks}
 */
export function select(tasks, names, extra = {}) {
  const all = { ...tasks, ...extra };
  const known = Object.keys(all);
  const matching = (/** @type {string} */ name) => {
    const matches = known.filter((key) => key === name || key.startsWith(`${name}-`));
    if (matches.length === 0) throw new Failure(`No "${name}": choose from ${known.join(", ")}.`);
    return matches;
  };
  const wanted = names.filter((name) => !name.startsWith("no-")).flatMap(matching);
  const unwanted = names.flatMap((name) => (name.startsWith("no-") ? matching(name.slice(3)) : []));
  const chosen = (wanted.length > 0 ? wanted : Object.keys(tasks)).filter(
    (name) => !unwanted.includes(name),
  );
  return Object.fromEntries(chosen.map((name) => [name, all[name]]));
}

/**
 * Runs every task, even after one has failed, and ends with a summary.
 * @param {Tasks} tasks
 */
export async function runAll(tasks) {
  const summary = [];
  const failed = [];
  for (const [name, task] of Object.entries(tasks)) {
    say(name);
    const start = performance.now();
    try {
      await task();
    } catch (error) {
      report(error);
      failed.push(name);
    }
    const verdict = failed.includes(name) ? "FAILED" : "ok";
    summary.push(`${verdict.padEnd(7)}${name.padEnd(16)}${since(start).padStart(9)}`);
  }
  console.error(`\n${summary.join("\n")}`);
  if (failed.length > 0) throw new Failure(`Failed: ${failed.join(", ")}.`);
}
