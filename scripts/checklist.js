import { Failure, report } from "./failure.js";
import { say, since } from "./progress.js";

/** @typedef {Record<string, () => Promise<unknown>>} Tasks */

/**
 * The tasks with these names, or all when there is none. `core` also names each `core-…`.
 * @param {Tasks} tasks
 * @param {string[]} names
 * @returns {Tasks}
 */
export function select(tasks, names) {
  if (names.length === 0) return tasks;
  const known = Object.keys(tasks);
  const chosen = names.flatMap((name) => {
    const matches = known.filter((key) => key === name || key.startsWith(`${name}-`));
    if (matches.length === 0) throw new Failure(`No "${name}": choose from ${known.join(", ")}.`);
    return matches;
  });
  return Object.fromEntries(chosen.map((name) => [name, tasks[name]]));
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
