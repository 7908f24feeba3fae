import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { pathWith, run } from "../programs.js";
import { say } from "../progress.js";
import { requireCompiler } from "../tools/compiler.js";
import { emscripten } from "../tools/emscripten.js";
import { googletest } from "../tools/googletest.js";
import { buildTools } from "../tools/venvs.js";

/**
 * A configured build tree.
 * @typedef {object} Tree
 * @property {string} folder
 * @property {NodeJS.ProcessEnv} env puts the pinned cmake, ctest and ninja on PATH
 */

export const nativeTree = once(async () => {
  requireCompiler();
  return configure("native");
});

export const threadSanitizerTree = once(async () => {
  requireCompiler();
  return configure("tsan");
});

export const wasmTree = once(async () => {
  const { home, env } = await emscripten();
  const node = `-DCMAKE_CROSSCOMPILING_EMULATOR=${process.execPath}`;
  return configure("wasm", { ...env, EMSCRIPTEN_ROOT: home }, node);
});

/**
 * Turns the tests on. A tree starts without them, so that the notebook needs no GoogleTest.
 * @param {Tree} tree
 */
export async function withTests(tree) {
  const settings = await readFile(join(root, tree.folder, "CMakeCache.txt"), "utf8");
  if (/^SAMPAN_TESTS:\w+=ON$/m.test(settings)) return tree;
  const source = `-DSAMPAN_GTEST_SOURCE=${await googletest()}`;
  await run(["cmake", "-DSAMPAN_TESTS=ON", source, tree.folder], tree);
  return tree;
}

/**
 * @param {Tree} tree
 * @param {string[]} targets
 */
export async function build({ folder, env }, ...targets) {
  say(`Building ${targets.join(" and ")} in ${folder}`);
  await run(["cmake", "--build", folder, "--target", ...targets], { env });
}

/**
 * Configures afresh when a preset has changed or a tool has moved. After any other change, Ninja
 * reruns CMake itself.
 * @param {string} preset its name in CMakePresets.json
 * @param {NodeJS.ProcessEnv} [toolchain]
 * @param {string[]} more options for CMake
 * @returns {Promise<Tree>}
 */
export async function configure(preset, toolchain, ...more) {
  const bin = await buildTools();
  const tree = { folder: `build/${preset}`, env: { ...toolchain, PATH: pathWith(bin) } };
  const options = [`-DPython_EXECUTABLE=${join(bin, "python")}`, "-DSAMPAN_TESTS=OFF", ...more];
  const presets = await readFile(join(root, "CMakePresets.json"), "utf8");
  const record = join(root, tree.folder, "options.json");
  const wanted = JSON.stringify([presets, options, { ...toolchain, PATH: undefined }]);
  if (existsSync(record) && (await readFile(record, "utf8")) === wanted) return tree;

  say(`Configuring ${tree.folder}`);
  await rm(record, { force: true });
  await run(["cmake", "--fresh", `--preset=${preset}`, ...options], tree);
  await writeFile(record, wanted);
  return tree;
}
