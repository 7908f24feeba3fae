import { copyFile, mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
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
  say("Compiling TypeScript");
  await run([npmTool("tsc")]);
  const generated = "wasm/src/generated";
  await mkdir(join(root, "dist", generated), { recursive: true });
  for (const file of await readdir(join(root, generated))) {
    if (!/^core.*\.(js|wasm|d\.ts)$/.test(file)) continue;
    await copyFile(join(root, generated, file), join(root, "dist", generated, file));
  }
});
