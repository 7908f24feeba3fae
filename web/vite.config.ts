import { readdirSync, readFileSync } from "node:fs";
import { builtinModules, createRequire } from "node:module";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";

const PYODIDE_FILES = [
  "pyodide.asm.js",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

/** Pyodide fetches these by name, so they are copied and not bundled. */
const pyodideFiles: Plugin = {
  name: "pyodide-files",
  generateBundle() {
    for (const name of PYODIDE_FILES) {
      const source = readFileSync(createRequire(import.meta.url).resolve(`pyodide/${name}`));
      this.emitFile({ type: "asset", fileName: `pyodide/${name}`, source });
    }
  },
};

/** Python fetches these on first use, so that the digits do not slow the start. */
const dataFiles: Plugin = {
  name: "data-files",
  generateBundle() {
    const folder = join(import.meta.dirname, "../python/sampan/data");
    for (const name of readdirSync(folder)) {
      const source = readFileSync(join(folder, name));
      this.emitFile({ type: "asset", fileName: `data/${name}`, source });
    }
  },
};

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  plugins: [pyodideFiles, dataFiles],
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    target: "es2022",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  worker: {
    format: "es",
    rolldownOptions: {
      // Pyodide and the core import these only when they run in Node.
      external: [/^node:/, "ws", ...builtinModules],
      // Cells print class names: Tensor, Linear, and the types of errors.
      output: { keepNames: true },
    },
  },
});
