import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { PyodideAPI } from "pyodide";
import { downloadInNode } from "./download.js";
import { mountHostFolders } from "./folders.js";
import { requestGpuInNode } from "./gpu.js";
import { packageOfFile } from "./lock.js";
import { isOffline } from "./settings.js";
import { type Platform, startPython } from "./start.js";
import { connectStdio } from "./stdio.js";
import { cachedPath } from "./wheels.js";

// This file runs from dist/python/host.
const PACKAGE = fileURLToPath(new URL("../../../python/sampan", import.meta.url));
const DOWNLOADER = fileURLToPath(new URL("./wheel-process.js", import.meta.url));
const SENDER = fileURLToPath(new URL("./http-process.js", import.meta.url));
export const BUNDLED_WHEELS = fileURLToPath(new URL("../../wheels", import.meta.url));

const readWheel: Platform["readWheel"] = (file) => {
  const wheel = packageOfFile(file);
  if (!wheel) return "it is not in Pyodide's lock file";
  const bundled = join(BUNDLED_WHEELS, file);
  const path = existsSync(bundled) ? bundled : cachedPath(wheel);
  if (!existsSync(path)) {
    if (isOffline()) return "SAMPAN_OFFLINE is set";
    writeSync(2, `Downloading ${file}\n`);
    const { stdout } = spawnSync(process.execPath, [DOWNLOADER, file], { encoding: "utf8" });
    if (!existsSync(path)) return stdout.trim() || "its download was interrupted";
  }
  return new Uint8Array(readFileSync(path));
};

const send: Platform["send"] = (request, body = new Uint8Array()) => {
  const input = Buffer.concat([Buffer.from(`${JSON.stringify(request)}\n`), body]);
  const { stdout } = spawnSync(process.execPath, [SENDER], { input, maxBuffer: Infinity });
  const end = stdout.indexOf("\n");
  const answer = end < 0 ? "it was interrupted" : JSON.parse(String(stdout.subarray(0, end)));
  return typeof answer === "string" ? answer : [answer, new Uint8Array(stdout.subarray(end + 1))];
};

/** Starts Python with this process's files, folder, environment and standard streams. */
export async function startPythonInNode(takeInterrupt: () => boolean): Promise<PyodideAPI> {
  const pyodide = await startPython({
    placePackage: (pyodide, folder) => pyodide.mountNodeFS(folder, PACKAGE),
    readWheel,
    send,
    download: downloadInNode,
    requestGpu: requestGpuInNode,
    takeInterrupt,
    environment: process.env,
  });
  mountHostFolders(pyodide);
  pyodide.FS.chdir(process.cwd());
  connectStdio(pyodide);
  return pyodide;
}
