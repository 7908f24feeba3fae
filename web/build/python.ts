// The files from which the kernel starts Python, and the module that tells it about them.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Plugin } from "vite";
import { KERNEL_MODULE } from "../src/kernel/entry.ts";

const ROOT = join(import.meta.dirname, "../..");
const STOCK = ["pyodide.asm.js", "pyodide.asm.wasm", "pyodide-lock.json"];
const PRECOMPILED = ["python_stdlib.zip", "sampan.bin"];
const LISTING = "virtual:start-files";

async function makeFiles(): Promise<{ path: string; source: Buffer }[]> {
  const folder = await mkdtemp(join(tmpdir(), "sampan-site-"));
  try {
    const command = ["cli/sampan.js", "run", "web/build/precompile.py", KERNEL_MODULE, folder];
    await promisify(execFile)(process.execPath, command, { cwd: ROOT });
    const { resolve } = createRequire(import.meta.url);
    const read = async (name: string, from: string) => ({
      path: `pyodide/${name}`,
      source: await readFile(from),
    });
    return await Promise.all([
      ...STOCK.map((name) => read(name, resolve(`pyodide/${name}`))),
      ...PRECOMPILED.map((name) => read(name, join(folder, name))),
    ]);
  } finally {
    await rm(folder, { recursive: true });
  }
}

let made: ReturnType<typeof makeFiles> | undefined;

/** The page and its worker are separate builds, which must agree. */
function files(): ReturnType<typeof makeFiles> {
  made ??= makeFiles();
  return made;
}

/** Pyodide fetches its files by name, so they are copied and not bundled. */
export const startFiles: Plugin = {
  name: "start-files",
  async generateBundle() {
    for (const { path, source } of await files()) {
      this.emitFile({ type: "asset", fileName: path, source });
    }
  },
};

/** The module that start-files.d.ts declares. */
export const startFileListing: Plugin = {
  name: "start-file-listing",
  resolveId: (id) => (id === LISTING ? `\0${LISTING}` : undefined),
  async load(id) {
    if (id !== `\0${LISTING}`) return;
    const listing = (await files()).map(({ path, source }) => [
      path,
      { size: source.length, hash: createHash("sha256").update(source).digest("hex") },
    ]);
    const core = await stat(join(ROOT, "wasm/src/generated/core.wasm"));
    return `export const FILES = ${JSON.stringify(Object.fromEntries(listing))};
      export const CORE_SIZE = ${core.size};`;
  },
};
