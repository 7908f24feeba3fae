import { builtinModules } from "node:module";
import { defineConfig } from "vite";
import { dataFiles } from "./build/data.ts";
import { woff2Only } from "./build/fonts.ts";
import { hostingFiles } from "./build/hosting.ts";
import { startFileListing, startFiles } from "./build/python.ts";

// Compiling Python takes seconds, which is no cause for a warning.
const checks = { bundlerTimings: false };

// In the mode "plain" only core.wasm need have been built, and stands in for the other modules.
const toPlainCore = {
  find: /\/core-(?:fma|threads|fma-threads)\.(js|wasm)/,
  replacement: "/core.$1",
};

export default defineConfig(({ mode }) => ({
  root: import.meta.dirname,
  base: "./",
  resolve: { alias: mode === "plain" ? [toPlainCore] : [] },
  plugins: [startFiles, startFileListing, dataFiles, hostingFiles, woff2Only],
  build: {
    outDir: "../dist/site",
    emptyOutDir: true,
    target: "es2022",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1100,
    reportCompressedSize: false,
    rolldownOptions: { checks },
  },
  worker: {
    format: "es",
    plugins: () => [startFileListing],
    rolldownOptions: {
      checks,
      // Pyodide and the core import these only when they run in Node.
      external: [/^node:/, "ws", ...builtinModules],
      output: {
        // Cells print class names: Tensor, Linear, and the types of errors.
        keepNames: true,
        // In a sandbox, the worker can import no other file.
        codeSplitting: false,
      },
    },
  },
}));
