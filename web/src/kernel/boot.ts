// Starts Python in the worker, from the site's own files.
import type { PyodideAPI } from "pyodide";
import { startPython } from "../../../python/host/start.js";
import { downloadNow, watchWasmDownloads } from "./download.js";

export const DATA_FOLDER = "/data";

// Bundled as text, so that the whole package arrives with the worker, in one request.
const PACKAGE = import.meta.glob<string>("./**/*.py", {
  base: "../../../python/sampan",
  query: "?raw",
  import: "default",
  eager: true,
});
const DATA = import.meta.glob<string>("./*.data", {
  base: "../../../python/sampan/data",
  query: "?raw",
  import: "default",
  eager: true,
});

function writeFiles({ FS, PATH }: PyodideAPI, folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = PATH.join2(folder, name);
    FS.mkdirTree(PATH.dirname(path));
    FS.writeFile(path, text);
  }
}

function download(
  url: URL,
  receive: (piece: Uint8Array, size: number) => void,
): string | undefined {
  let file: Uint8Array | undefined;
  try {
    file = downloadNow(url);
  } catch {
    return "the browser is offline, or the server does not let other sites read its files";
  }
  if (!file) return `${url} has no such file`;
  receive(file, file.length);
  return undefined;
}

export interface BootOptions {
  site: string;
  takeInterrupt(): boolean;
  /** Hears how much of the start is done, from 0 to 1. */
  progress(fraction: number): void;
}

export async function bootPython({ site, takeInterrupt }: BootOptions): Promise<PyodideAPI> {
  const pyodide = await watchWasmDownloads(() =>
    startPython({
      indexURL: new URL("pyodide/", site).href,
      placePackage: (pyodide, folder) => writeFiles(pyodide, folder, PACKAGE),
      readWheelFile: (name) => downloadNow(new URL(`wheels/${name}`, site)),
      download: (url, receive) => download(new URL(url, site), receive),
      takeInterrupt,
      environment: { SAMPAN_DATA: DATA_FOLDER },
    }),
  );
  writeFiles(pyodide, DATA_FOLDER, DATA);
  return pyodide;
}
