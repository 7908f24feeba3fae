// How Sampan's time and memory grow when the first axis is ten times as long.
import { readFileSync } from "node:fs";
import { measure } from "./measure.js";
import { nativeEntrant } from "./native.js";

/** Each starts too large for the caches, whose edge would otherwise be what is measured. */
const CASES = [
  ["add", [10_000, 2000], [2000]],
  ["sum0", [10_000, 2000]],
  ["softmax", [10_000, 2000]],
  ["sort", [5_000_000]],
  ["matmul", [10_000, 1000], [1000, 1000]],
  ["digits", [256, 1, 28, 28]],
  ["lstm", [64, 50, 128]],
];

const residentMiB = (pid) =>
  readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024;

async function cost(python, threads, op, shapes) {
  const entrant = nativeEntrant("Sampan", python, threads);
  try {
    await entrant.prepare({ op: "add", shapes: [[1], [1]] });
    const before = residentMiB(entrant.pid);
    const { native } = await measure({ op, shapes }, [entrant]);
    return { ms: native.Sampan, MiB: residentMiB(entrant.pid) - before };
  } finally {
    await entrant.close();
  }
}

export async function measureScaling(python, threads) {
  const results = [];
  for (const [op, [first, ...rest], ...others] of CASES) {
    const at = (size) => cost(python, threads, op, [[size, ...rest], ...others]);
    const name = `${op} [${[first, ...rest]}]`;
    console.error(name);
    results.push({ name, once: await at(first), tenfold: await at(10 * first) });
  }
  return results;
}
