import { bootPython } from "./boot.js";
import type { Outbox } from "./outbox.js";
import type { Stream } from "./output.js";
import type { Dialect, Job, Outcome } from "./protocol.js";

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
  const pyodide = await bootPython({
    site,
    progress: (fraction) => postMessage({ type: "progress", fraction }),
    takeInterrupt() {
      outbox.flushIfDue();
      return running && Atomics.exchange(stop, 0, 0) !== 0;
    },
  });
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
