import { createWriteStream } from "node:fs";
import { constants, setPriority } from "node:os";
import { createInterface } from "node:readline";
import { Failure } from "./failure.js";
import { launch } from "./programs.js";
import { say } from "./progress.js";

/**
 * Runs a long Ninja build at the lowest priority, with its output in a log and one line on the
 * terminal for every tenth of the work.
 * @param {string} name
 * @param {string[]} command
 * @param {string} log
 * @param {NodeJS.ProcessEnv} env
 */
export async function runInBackground(name, command, log, env) {
  say(`Compiling ${name}, which takes minutes, once. The log is ${log}`);
  const { child, done } = launch(command, ["ignore", "pipe", "pipe"], { env });
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const file = createWriteStream(log);
  let shown = 0;
  for (const input of [child.stdout, child.stderr].filter((pipe) => pipe !== null)) {
    createInterface({ input }).on("line", (line) => {
      file.write(`${line}\n`);
      const [, step, steps] = line.match(/^\s*\[(\d+)\/(\d+)\]/) ?? [];
      const percent = 10 * Math.floor((10 * Number(step)) / Number(steps));
      if (percent > shown) {
        shown = percent;
        say(`Compiling ${name}: ${percent}%`);
      }
    });
  }
  try {
    await done;
  } catch {
    throw new Failure(`${name} did not compile. The log is ${log}`);
  } finally {
    await new Promise((resolve) => file.end(resolve));
  }
}
