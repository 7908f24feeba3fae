import type { PyodideAPI } from "pyodide";
import { startPython } from "../../../python/host/start.js";
import { downloadNow, watchWasmDownloads } from "./download.js";
import type { Outbox } from "./outbox.js";
import type { Stream } from "./output.js";
import type { Dialect, Job, Outcome } from "./protocol.js";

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

function writer(stream: Stream, outbox: Outbox): { write(bytes: Uint8Array): number } {
  const decoder = new TextDecoder();
  return {
    write(bytes) {
      outbox.write(stream, decoder.decode(bytes, { stream: true }));
      return bytes.length;
    },
  };
}

export interface PythonCells {
  run(job: Job): Outcome;
  setDialect(dialect: Dialect): void;
  readText(path: string): string;
}

export async function startPythonCells(
  site: string,
  stop: Int32Array,
  outbox: Outbox,
): Promise<PythonCells> {
  let running = false;
  const pyodide = await watchWasmDownloads(() =>
    startPython({
      indexURL: new URL("pyodide/", site).href,
      placePackage: (pyodide, folder) => writeFiles(pyodide, folder, PACKAGE),
      readWheelFile: (name) => downloadNow(new URL(`wheels/${name}`, site)),
      download: (url, receive) => download(new URL(url, site), receive),
      takeInterrupt() {
        outbox.flushIfDue();
        return running && Atomics.exchange(stop, 0, 0) !== 0;
      },
      environment: { SAMPAN_DATA: DATA_FOLDER },
    }),
  );
  writeFiles(pyodide, DATA_FOLDER, DATA);
  pyodide.setStdin({ stdin: () => null });
  pyodide.setStdout(writer("stdout", outbox));
  pyodide.setStderr(writer("stderr", outbox));
  const session = pyodide.pyimport("sampan._runner.notebook").Session(outbox.plot.bind(outbox));

  return {
    run({ source, count }) {
      running = true;
      try {
        return JSON.parse(session.run(source, `Cell [${count}]`));
      } catch (error) {
        // Raised while the outcome was being written down, as by a late Stop. Python lives on.
        if (error instanceof pyodide.ffi.PythonError) return { error: { text: error.type } };
        throw error;
      } finally {
        running = false;
      }
    },
    setDialect: pyodide.pyimport("sampan").set_dialect,
    readText(path) {
      try {
        return pyodide.FS.readFile(path, { encoding: "utf8" });
      } catch {
        throw new Error(`readText: there is no file ${path}`);
      }
    },
  };
}
