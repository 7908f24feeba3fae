import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { PyodideAPI } from "pyodide";
import { downloadInNode } from "./download.js";
import { mountHostFolders } from "./folders.js";
import { startPython } from "./start.js";
import { connectStdio } from "./stdio.js";

// This file runs from dist/python/host.
const PACKAGE = fileURLToPath(new URL("../../../python/sampan", import.meta.url));
const WHEELS = fileURLToPath(new URL("../../wheels", import.meta.url));

/** Starts Python with this process's files, folder, environment and standard streams. */
export async function startPythonInNode(takeInterrupt: () => boolean): Promise<PyodideAPI> {
  const pyodide = await startPython({
    placePackage: (pyodide, folder) => pyodide.mountNodeFS(folder, PACKAGE),
    readWheelFile(name) {
      const path = join(WHEELS, name);
      return existsSync(path) ? new Uint8Array(readFileSync(path)) : undefined;
    },
    download: downloadInNode,
    takeInterrupt,
    environment: process.env,
  });
  mountHostFolders(pyodide);
  pyodide.FS.chdir(process.cwd());
  connectStdio(pyodide);
  return pyodide;
}
