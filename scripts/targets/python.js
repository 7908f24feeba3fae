import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { pathWith } from "../programs.js";
import { say } from "../progress.js";
import { requireCompiler } from "../tools/compiler.js";
import { pip } from "../tools/python.js";
import { buildTools, testVenv } from "../tools/venvs.js";

/**
 * Builds the CPython package. pip's isolation would move the tools, and so recompile, on every run.
 * @param {string} folder its CMake tree
 * @param {Record<string, string>} [options] for CMake
 * @returns {Promise<string>} the wheel
 */
export async function wheelIn(folder, options = {}) {
  requireCompiler();
  const bin = await buildTools();
  const output = join(root, folder, "wheel");
  say(`Building the CPython package in ${folder}`);
  await rm(output, { recursive: true, force: true });
  const defines = Object.entries(options).map(([key, value]) => `cmake.define.${key}=${value}`);
  await pip(
    bin,
    [
      ...["wheel", ".", "--verbose", "--no-deps", `--wheel-dir=${output}`],
      ...["--no-build-isolation", "--check-build-dependencies"],
      ...[`build-dir=${folder}`, ...defines].map((setting) => `--config-settings=${setting}`),
    ],
    { env: { PATH: pathWith(bin) } },
  );
  const [wheel] = await readdir(output);
  return join(output, wheel);
}

export const nativeWheel = once(() => wheelIn("build/python"));

/**
 * Installs Sampan, as it is in this checkout, into a virtual environment.
 * @param {string} bin
 * @returns {Promise<string>} its interpreter
 */
export async function withSampan(bin) {
  await pip(bin, ["install", "--quiet", "--force-reinstall", "--no-deps", await nativeWheel()]);
  return join(bin, "python");
}

export const nativePython = once(async () => withSampan(await testVenv()));
