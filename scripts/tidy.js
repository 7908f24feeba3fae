import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { Failure, report } from "./failure.js";
import { root } from "./paths.js";
import { capture } from "./programs.js";
import { sources } from "./sources.js";
import { nativeTree, wasmTree, withTests } from "./targets/cmake.js";
import { core } from "./targets/library.js";
import { nativeWheel } from "./targets/python.js";
import { serverTree } from "./targets/server.js";
import { lintTools } from "./tools/venvs.js";

const server = /^(native|tests)\/(cuda|mpi)\//;

export async function tidy() {
  const files = (await sources(/\.cpp$/)).filter((file) => !server.test(file));
  await tidyEach(files, await databases());
}

/** The kernels are read as the simulation compiles them, since Clang does not take nvcc's flags. */
export async function tidyServer() {
  const files = (await sources(/\.(cpp|cu)$/)).filter((file) => server.test(file));
  await tidyEach(files, [await database((await serverTree()).folder, ["-w"])]);
}

/**
 * Runs clang-tidy on each file, with the flags of the first build that has it.
 * @param {string[]} files
 * @param {Awaited<ReturnType<typeof database>>[]} trees
 */
async function tidyEach(files, trees) {
  const program = join(await lintTools(), "clang-tidy");
  const queue = files.entries();
  let failures = 0;

  const work = async () => {
    for (const [index, file] of queue) {
      console.error(`[${index + 1}/${files.length}] ${file}`);
      try {
        const tree = trees.find(({ units }) => units.has(join(root, file)));
        if (!tree) throw new Failure(`No build compiles ${file}.`);
        const flags = tree.flags.map((flag) => `--extra-arg=${flag}`);
        await capture([program, "--quiet", `-p=${tree.folder}`, ...flags, file]);
      } catch (error) {
        report(error);
        failures++;
      }
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failures > 0)
    throw new Failure(`clang-tidy objects to ${failures} of ${files.length} files.`);
}

async function databases() {
  const native = await withTests(await nativeTree());
  const wasm = await wasmTree();
  await core(); // Emscripten lays out its sysroot when it first compiles.
  // Building it again would take the wheel from under the tests that CI runs beside this.
  if (!existsSync(join(root, "build/python/compile_commands.json"))) await nativeWheel();
  const sysroot = `${wasm.env.EM_CACHE}/sysroot`;
  const asEmcc = ["--target=wasm32-unknown-emscripten", `--sysroot=${sysroot}`];
  // The compiler's own warnings belong to the build, and GCC has flags that Clang lacks.
  return Promise.all([
    database(native.folder, ["-w"]),
    database(wasm.folder, ["-w", ...asEmcc, `-isystem${sysroot}/include/compat`]),
    database("build/python", ["-w"]),
  ]);
}

/**
 * @param {string} folder
 * @param {string[]} flags
 */
async function database(folder, flags) {
  /** @type {{ directory: string, file: string }[]} */
  const commands = JSON.parse(await readFile(join(root, folder, "compile_commands.json"), "utf8"));
  const units = new Set(commands.map(({ directory, file }) => resolve(directory, file)));
  return { folder, flags, units };
}
