import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { pathWith } from "../programs.js";
import { say } from "../progress.js";
import { pip } from "../tools/python.js";
import { requireCompiler } from "../tools/system.js";
import { buildTools, testVenv } from "../tools/venvs.js";

/** The CPython package. pip's isolation would move the tools, and so recompile, on every run. */
export const nativeWheel = once(async () => {
  requireCompiler();
  const bin = await buildTools();
  const output = join(root, "build/wheel");
  say("Building the CPython package in build/python");
  await rm(output, { recursive: true, force: true });
  await pip(
    bin,
    [
      ...["wheel", ".", "--verbose", "--no-deps", `--wheel-dir=${output}`],
      ...["--no-build-isolation", "--check-build-dependencies"],
      "--config-settings=build-dir=build/python",
    ],
    { env: { PATH: pathWith(bin) } },
  );
  const [wheel] = await readdir(output);
  return join(output, wheel);
});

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
