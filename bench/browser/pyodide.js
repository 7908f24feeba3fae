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

const index = await (await fetch("/dist/wheels/index.json")).bytes();
const wheels = new Map([["index.json", index]]);
for (const [name] of new TextDecoder().decode(index).matchAll(/numpy-[\w.-]+\.whl/g)) {
  wheels.set(name, await (await fetch(`/dist/wheels/${name}`)).bytes());
}
const sources = await globalThis.pythonFiles("python/sampan");

await load({ threads: navigator.hardwareConcurrency });
const pyodide = await startPython({
  placePackage: (pyodide, folder) => write(pyodide, folder, sources),
  readWheelFile: (name) => wheels.get(name),
  download: () => "the benchmark downloads nothing",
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
