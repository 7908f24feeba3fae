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
  return configure("native", {});
});

/** One instruction set is enough here, since all share out their work alike. */
export const threadSanitizerTree = once(async () => {
  requireCompiler();
  return configure("tsan", {
    CMAKE_BUILD_TYPE: "None",
    CMAKE_CXX_FLAGS: "-O1 -g1 -fsanitize=thread",
    SAMPAN_DISPATCH: "OFF",
  });
});

export const wasmTree = once(async () => {
  const { home, env } = await emscripten();
  const options = {
    CMAKE_TOOLCHAIN_FILE: join(home, "cmake/Modules/Platform/Emscripten.cmake"),
    CMAKE_CROSSCOMPILING_EMULATOR: process.execPath,
  };
  return configure("wasm", options, env);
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
 * @param {string} target
 */
export async function build({ folder, env }, target) {
  say(`Building ${target} in ${folder}`);
  await run(["cmake", "--build", folder, "--target", target], { env });
}

/**
 * Configures afresh when a tool has moved. After any other change, Ninja reruns CMake itself.
 * @param {string} name
 * @param {Record<string, string>} own
 * @param {NodeJS.ProcessEnv} [toolchain]
 * @returns {Promise<Tree>}
 */
export async function configure(name, own, toolchain) {
  const bin = await buildTools();
  const tree = { folder: `build/${name}`, env: { ...toolchain, PATH: pathWith(bin) } };
  const options = {
    CMAKE_BUILD_TYPE: "Release",
    CMAKE_EXPORT_COMPILE_COMMANDS: "ON",
    Python_EXECUTABLE: join(bin, "python"),
    SAMPAN_TESTS: "OFF",
    ...own,
  };
  const record = join(root, tree.folder, "options.json");
  const wanted = JSON.stringify(options, null, 2);
  if (existsSync(record) && (await readFile(record, "utf8")) === wanted) return tree;

  say(`Configuring ${tree.folder}`);
  await rm(record, { force: true });
  const defines = Object.entries(options).map(([key, value]) => `-D${key}=${value}`);
  await run(["cmake", "--fresh", "-GNinja", "-S.", `-B${tree.folder}`, ...defines], tree);
  await writeFile(record, wanted);
  return tree;
}
