import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Failure } from "../failure.js";
import { once } from "../once.js";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { say } from "../progress.js";
import { npmTool } from "../tools/packages.js";
import { build, wasmTree } from "./cmake.js";

/** The WebAssembly modules, and the TypeScript and Python that are generated from their ops. */
export const core = once(async () => build(await wasmTree(), "sampan_wasm"));

/** The npm package's code, in dist. */
export const library = once(async () => {
  await core();
  await compileTypeScript();
});

/** The same with only the plainest module, which every engine can run. */
export async function firstLibrary() {
  const generated = ["typescript", "python", "wgsl"].map((language) => `sampan_${language}_files`);
  await build(await wasmTree(), "core", ...generated);
  await compileTypeScript();
}

async function compileTypeScript() {
  say("Compiling TypeScript");
  await run([npmTool("tsc")]);
  const generated = "wasm/src/generated";
  await mkdir(join(root, "dist", generated), { recursive: true });
  for (const file of await readdir(join(root, generated))) {
    const [from, to] = [join(root, generated, file), join(root, "dist", generated, file)];
    if (/^core.*\.js$/.test(file))
      await writeFile(to, portable(await readFile(from, "utf8"), file));
    else if (/^core.*\.(wasm|d\.ts)$/.test(file)) await copyFile(from, to);
  }
}

/**
 * Emscripten's glue imports Node's modules where it finds itself in Node. Bundlers would have to be
 * told to leave those out, and to allow a top-level `await` in a worker.
 * @param {string} glue
 * @param {string} file
 */
function portable(glue, file) {
  const changed = glue
    .replace(/const\{createRequire\}=await import\("module"\);/, "")
    .replace("createRequire(import.meta.url)", "process.getBuiltinModule")
    .replace("(await import('worker_threads'))", "process.getBuiltinModule('worker_threads')")
    // webpack names a chunk after its worker, and two variants have one.
    .replace('name:"em-pthread"', `name:"em-pthread-${basename(file, ".js")}"`);
  if (/\bimport\(|createRequire/.test(changed)) throw new Failure("The glue still imports Node.");
  return changed;
}
