import { loadPyodide, type PyodideAPI } from "pyodide";
import { load } from "../../wasm/src/load.js";
import { pythonBridge } from "./bridge.js";
import { addCallsModule } from "./calls.js";
import type { Send } from "./http.js";

/** What differs between Node and a browser's worker. */
export interface Platform {
  /** The folder of Pyodide's own files, where it cannot find them itself. */
  indexURL?: string;
  /** Makes the contents of python/sampan appear in this empty folder. */
  placePackage(pyodide: PyodideAPI, folder: string): void | Promise<void>;
  /** A file from the folder of wheels, or else why it cannot be had. */
  readWheel(file: string): Uint8Array | string;
  /** Hears of each package as its turn comes, and how much is done. With no name, all is. */
  installing?(name?: string, fraction?: number): void;
  /**
   * Blocks until `receive` has had each piece of a file, with the size of the whole or 0, and
   * returns what went wrong, if anything did. In a browser, `url` may be relative to the site.
   * While the site is itself fetching the file, `watch` hears how far it is.
   */
  download(
    url: string,
    receive: (piece: Uint8Array, size: number) => void,
    watch: (arrived: number, size: number) => void,
  ): string | undefined;
  send: Send;
  /** Called when a program names the GPU. Makes it a place, or else tells why it is none. */
  requestGpu(): string | undefined;
  /** Polled while Python runs. Each `true` raises one KeyboardInterrupt. */
  takeInterrupt(): boolean;
  environment: Record<string, string | undefined>;
}

const SIGINT = 2;

/** Starts Python with `sampan` imported, over the same core that JavaScript uses. */
export async function startPython(platform: Platform): Promise<PyodideAPI> {
  const [pyodide] = await Promise.all([loadPyodide({ indexURL: platform.indexURL }), load()]);
  const sitePackages = pyodide.pyimport("site").getsitepackages()[0];
  pyodide.FS.mkdir(`${sitePackages}/sampan`);
  await platform.placePackage(pyodide, `${sitePackages}/sampan`);
  pyodide.registerJsModule("_sampan_wasm", { ...pythonBridge(), request_gpu: platform.requestGpu });
  addCallsModule(pyodide);
  pyodide.registerJsModule("_sampan_host", {
    download: platform.download,
    send: platform.send,
    read_wheel: platform.readWheel,
    installing: platform.installing ?? (() => {}),
    locked_packages: () => JSON.stringify(pyodide.lockfile.packages),
    pyodide_version: pyodide.version,
  });
  pyodide.pyimport("sampan._environment.wheel_finder").install_wheel_finder();

  // Set only now, because a PYTHONHOME or PYTHONPATH meant for native Python would derail the
  // start. Matplotlib's default back end in Pyodide needs a page, which no platform here has.
  const environment = { MPLBACKEND: "agg", ...platform.environment };
  pyodide.pyimport("os").environ.update(pyodide.toPy(environment));
  pollForInterrupts(pyodide, platform.takeInterrupt);
  return pyodide;
}

function pollForInterrupts(pyodide: PyodideAPI, takeInterrupt: () => boolean): void {
  let dropped = false;
  // Pyodide reads element 0 and then clears it. With a real shared array, a request that arrived
  // between those two steps would be lost.
  const buffer = {
    get 0() {
      const requested = takeInterrupt() || dropped;
      dropped = false;
      return requested ? SIGINT : 0;
    },
    set 0(_cleared) {},
  };
  pyodide.pyimport("sampan._environment.interrupts").keep_interrupts(() => {
    dropped = true;
  });
  pyodide.setInterruptBuffer(buffer as unknown as Int32Array);
}
