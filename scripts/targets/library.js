import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { say } from "../progress.js";
import { npmTool } from "../tools/packages.js";
import { build, wasmTree } from "./cmake.js";

/** The WebAssembly module, and the TypeScript and Python that are generated from its ops. */
export const core = once(async () => build(await wasmTree(), "sampan_wasm"));

/** The npm package's code, in dist. */
export const library = once(async () => {
  await core();
  say("Compiling TypeScript");
  await run([npmTool("tsc")]);
  const generated = "wasm/src/generated";
  await mkdir(join(root, "dist", generated), { recursive: true });
  for (const file of ["core.js", "core.wasm", "core.d.ts"]) {
    await copyFile(join(root, generated, file), join(root, "dist", generated, file));
  }
});
