import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.js";
import { run } from "./programs.js";
import { build, nativeTree, wasmTree, withTests } from "./targets/cmake.js";
import { core } from "./targets/library.js";
import { nativeWheel } from "./targets/python.js";
import { serverTree } from "./targets/server.js";
import { lintTools } from "./tools/venvs.js";

const checkout = `^${join(root, "/").replace(/\W/g, "\\$&")}`;

/** Each file is read once, with the flags of one build that has it. */
export async function tidy() {
  const native = await withTests(await nativeTree());
  await build(native, "sampan_cpp_files");
  await tidyIn(native.folder, `${checkout}(core|native|tests)/|/Unity/`);
  // Building it again would take the wheel from under the tests that CI runs beside this.
  if (!existsSync(join(root, "build/python/compile_commands.json"))) await nativeWheel();
  await tidyIn("build/python", `${checkout}native/python/`);
  await core(); // Emscripten lays out its sysroot when it first compiles.
  const wasm = await wasmTree();
  const sysroot = `${wasm.env.EM_CACHE}/sysroot`;
  const asEmcc = ["--target=wasm32-unknown-emscripten", `--sysroot=${sysroot}`];
  await tidyIn(wasm.folder, `${checkout}wasm/`, ...asEmcc, `-isystem${sysroot}/include/compat`);
}

/** The kernels are read as the simulation compiles them, since Clang does not take nvcc's flags. */
export async function tidyServer() {
  const { folder } = await serverTree();
  await tidyIn(folder, "/(native|tests)/(cuda|mpi)/");
}

/**
 * @param {string} folder a CMake tree
 * @param {string} files a regular expression for the paths of those to read
 * @param {string[]} flags
 */
async function tidyIn(folder, files, ...flags) {
  const bin = await lintTools();
  // The compiler's own warnings belong to the build, and GCC has flags that Clang lacks.
  const extra = ["-w", ...flags].map((flag) => `-extra-arg=${flag}`);
  const tidy = `-clang-tidy-binary=${join(bin, "clang-tidy")}`;
  await run([join(bin, "run-clang-tidy.py"), "-quiet", tidy, `-p=${folder}`, ...extra, files]);
}
