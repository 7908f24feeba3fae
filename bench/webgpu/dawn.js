// The page's benchmark in Node, through Dawn: node dawn.js [PART_OF_A_NAME]
// It fails if Sampan does, or if on a real GPU a ResNet-18 step misses its bars.
import { availableParallelism } from "node:os";
import { create, globals } from "webgpu";
import { entrantsOf, race } from "./race.js";

const BARS = { "Sampan's CPU": 10, "jax-js": 1 };

Object.assign(globalThis, globals);
const navigator = {
  gpu: create([]),
  hardwareConcurrency: availableParallelism(),
  userAgent: "Node.js",
};
Object.defineProperty(globalThis, "navigator", { value: navigator });

// ONNX Runtime Web has no WebGPU in Node.
const { adapter, entrants } = await entrantsOf(["jax", "tfjs"]);
console.log(
  `${adapter.name}${adapter.isSoftware ? ", a software adapter, whose times mean nothing" : ""}\n`,
);
const faults = [];
for await (const { workload, times, cells } of race(entrants, process.argv[2] ?? "")) {
  console.log(`| ${cells.join(" | ")} |`);
  if (!workload) console.log(`|${"---|".repeat(cells.length)}`);
  else if (times.Sampan === "failed") faults.push(`${workload.name} failed`);
  if (workload?.op !== "resnet" || adapter.isSoftware) continue;
  for (const [name, bar] of Object.entries(BARS)) {
    if (times[name] / times.Sampan < bar) faults.push(`${workload.name} is below ${bar}× ${name}`);
  }
}
for (const fault of faults) console.error(fault);
// Dawn keeps the process alive.
process.exit(Math.min(faults.length, 1));
