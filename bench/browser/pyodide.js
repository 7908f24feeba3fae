// Sampan's Python package in Pyodide, on the rows where the language's own cost shows.
import { startPython } from "../../dist/python/host/start.js";
import { load } from "../../dist/wasm/src/load.js";

const OPS = ["add", "housing", "digits"];

function write({ FS }, folder, files) {
  for (const [path, text] of files) {
    FS.mkdirTree(`${folder}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${folder}/${path}`, text);
  }
}

const { packages } = await (await fetch("/node_modules/pyodide/pyodide-lock.json")).json();
const numpy = await (await fetch(`/dist/wheels/${packages.numpy.file_name}`)).bytes();
const sources = await globalThis.pythonFiles("python/sampan");

await load({ threads: navigator.hardwareConcurrency });
const pyodide = await startPython({
  requestGpu: () => "the benchmark has no GPU",
  placePackage: (pyodide, folder) => write(pyodide, folder, sources),
  readWheel: (file) => (file === packages.numpy.file_name ? numpy : "the benchmark has only NumPy"),
  download: () => "the benchmark downloads nothing",
  send: () => "the benchmark sends nothing",
  takeInterrupt: () => false,
  environment: {},
});
write(pyodide, pyodide.FS.cwd(), await globalThis.pythonFiles("bench/python"));
const python = pyodide.pyimport("entrant").Entrant("sampan");

export const entrant = {
  prepare: (workload) =>
    OPS.includes(workload.op) ? python.prepare(pyodide.toPy(workload)).toJs() : null,
  time: (runs) => python.time(runs),
};
