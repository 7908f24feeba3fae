// Starts Python in the worker, from the site's own files.
import { CORE_SIZE, FILES } from "virtual:start-files";
import type { PyodideAPI } from "pyodide";
import { type Platform, startPython } from "../../../python/host/start.js";
import { load } from "../../../wasm/src/load.js";
import { unpack } from "./archive.js";
import { fetchCounted, watchWasmDownloads, withFetch } from "./download.js";
import { KERNEL_MODULE } from "./entry.js";
import { send } from "./http.js";
import type { Site } from "./site.js";
import { transfer } from "./transfer.js";

export const DATA_FOLDER = "/data";

/** How much of the start is done after each of its stages. */
const DONE = { downloads: 0.8, interpreter: 0.9, library: 0.96, kernel: 1 };
const DOWNLOAD_STEPS = 40;
const SCRIPT = "pyodide/pyodide.asm.js";
const PACKAGE = "pyodide/sampan.bin";
const NOT_ON_SITE =
  "this site does not have it. Whoever made the site can add it with `sampan site --packages`; " +
  "under `npm start`, the terminal says why";

const DATA = import.meta.glob<string>("./*.data", {
  base: "../../../python/sampan/data",
  query: "?raw",
  import: "default",
  eager: true,
});

function writeFiles(
  { FS, PATH }: PyodideAPI,
  folder: string,
  files: Record<string, string | Uint8Array>,
): void {
  const pathOf = (name: string) => PATH.join2(folder, name);
  // Each once, since `mkdirTree` throws and catches an error for every folder that exists.
  for (const name of new Set<string>(Object.keys(files).map(PATH.dirname)))
    FS.mkdirTree(pathOf(name));
  for (const [name, contents] of Object.entries(files)) FS.writeFile(pathOf(name), contents);
}

function readWheel(site: Site, file: string): Uint8Array | string {
  try {
    return site.read(`wheels/${file}`) ?? NOT_ON_SITE;
  } catch {
    return "the browser is offline, and has not stored it";
  }
}

export interface BootOptions extends Pick<Platform, "installing" | "requestGpu" | "takeInterrupt"> {
  site: Site;
  /** Hears how much of the start is done, from 0 to 1. */
  progress(fraction: number): void;
}

/** Turns counts of bytes into a few calls of `progress`. */
function downloadMeter(progress: BootOptions["progress"]): (bytes: number) => void {
  const total = Object.values(FILES).reduce((sum, { size }) => sum + size, CORE_SIZE);
  let [received, reported] = [0, 0];
  return (bytes) => {
    received += bytes;
    const steps = Math.floor(DOWNLOAD_STEPS * Math.min(received / total, 1));
    if (steps > reported) progress((DONE.downloads * steps) / DOWNLOAD_STEPS);
    reported = steps;
  };
}

export async function bootPython(options: BootOptions): Promise<PyodideAPI> {
  const { site, takeInterrupt, requestGpu, installing, progress } = options;
  const count = downloadMeter(progress);
  // With its hash in the address, no cache can answer with another version of a file.
  const address = (path: string) => `${new URL(path, site.url)}?v=${FILES[path].hash}`;
  const downloads = new Map(
    Object.keys(FILES)
      .filter((path) => path !== SCRIPT)
      .map((path) => [
        new URL(path, site.url).href,
        fetchCounted(address(path), count, site.fetch),
      ]),
  );
  // The core's is the one download that is not listed, as it depends on the browser.
  const take = (url: string | URL) =>
    downloads.get(String(url)) ?? fetchCounted(url, count, site.fetch);
  const library = take(new URL(PACKAGE, site.url)).then(unpack);

  async function start(): Promise<PyodideAPI> {
    // Pyodide looks for its script by name only if it has not run yet.
    await site.runScript(address(SCRIPT));
    count(FILES[SCRIPT].size);
    const core = load({ threads: site.threads });
    const python = startPython({
      indexURL: new URL("pyodide/", site.url).href,
      async placePackage(pyodide, folder) {
        writeFiles(pyodide, folder, await library);
        progress(DONE.interpreter);
      },
      readWheel: (file) => readWheel(site, file),
      installing,
      send,
      download: (...request) => transfer(site, ...request),
      requestGpu,
      takeInterrupt,
      environment: { SAMPAN_DATA: DATA_FOLDER },
    });
    return (await Promise.all([python, core]))[0];
  }

  const [pyodide] = await withFetch(take, () =>
    Promise.all([watchWasmDownloads(start), library, ...downloads.values()]),
  );
  progress(DONE.library);
  writeFiles(pyodide, DATA_FOLDER, DATA);
  pyodide.pyimport(KERNEL_MODULE);
  progress(DONE.kernel);
  return pyodide;
}
