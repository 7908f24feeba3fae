import { createWriteStream } from "node:fs";
import { constants, setPriority } from "node:os";
import { execa } from "execa";
import { Failure } from "./failure.js";
import { root } from "./paths.js";
import { say } from "./progress.js";

/**
 * Runs a long Ninja build at the lowest priority, with its output in a log and one line on the
 * terminal for every tenth of the work.
 * @param {string} name
 * @param {string[]} command
 * @param {string} log
 * @param {NodeJS.ProcessEnv} env
 */
export async function runInBackground(name, [program, ...args], log, env) {
  say(`Compiling ${name}, which takes minutes, once. The log is ${log}`);
  const child = execa(program, args, { cwd: root, env, stdin: "ignore", all: true, reject: false });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  child.all.pipe(createWriteStream(log));
  let shown = 0;
  for await (const line of child.iterable({ from: "all" })) {
    const [, step, steps] = line.match(/^\s*\[(\d+)\/(\d+)\]/) ?? [];
    const percent = 10 * Math.floor((10 * Number(step)) / Number(steps));
    if (percent > shown) {
      shown = percent;
      say(`Compiling ${name}: ${percent}%`);
    }
  }
  if ((await child).failed) throw new Failure(`${name} did not compile. The log is ${log}`);
}
