import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { cApiOf } from "../../python/host/c-api.js";
import { startPythonInNode } from "../../python/host/node.js";
import { useDevice } from "./device.js";
import type { PythonJob } from "./python.js";

const { file, args, dialect, device, interrupt } = workerData as PythonJob;

const pyodide = await startPythonInNode(() => Atomics.exchange(interrupt, 0, 0) !== 0);
pyodide.pyimport("sampan").set_dialect(dialect);
await useDevice(device).catch(({ message }: Error) => {
  writeSync(2, `sampan: ${message}\n`);
  process.exit(2);
});
const status = await pyodide.pyimport("sampan._runner.script").run_script(file, ...args);

// As CPython does on its way out: run atexit functions, and flush the files that are still open.
const FLUSH_FAILED = 120;
process.exit(cApiOf(pyodide)._Py_FinalizeEx() < 0 ? FLUSH_FAILED : status);
