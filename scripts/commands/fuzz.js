import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { runAll, select } from "../checklist.js";
import { Failure } from "../failure.js";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { build, withTests } from "../targets/cmake.js";
import { sanitizedTree } from "../targets/sanitized.js";

const SEEDS = "tests/fuzz/seeds";

/** @param {string[]} args the names of fuzzers, and `--seconds` for each */
export default async function fuzz(args) {
  const options = /** @type {const} */ ({ seconds: { type: "string", default: "600" } });
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (!/^[1-9]\d*$/.test(values.seconds)) throw new Failure("--seconds takes a positive integer.");
  const names = await readdir(join(root, SEEDS));
  const fuzzers = names.map((name) => [name, () => fuzzOne(name, values.seconds)]);
  await runAll(select(Object.fromEntries(fuzzers), positionals));
}

/**
 * What it learns, and any input that fails, stay in the build tree.
 * @param {string} name
 * @param {string} seconds
 */
async function fuzzOne(name, seconds) {
  const tree = await withTests(await sanitizedTree());
  await build(tree, `fuzz_${name}`);
  const folder = join(tree.folder, "tests/fuzz");
  await mkdir(join(root, folder, name), { recursive: true });
  const limits = [
    `-max_total_time=${seconds}`,
    "-timeout=10",
    "-print_funcs=0",
    `-artifact_prefix=${folder}/`,
  ];
  await run([join(folder, `fuzz_${name}`), ...limits, join(folder, name), join(SEEDS, name)], tree);
}
