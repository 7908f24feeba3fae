// The page's benchmark in Node, through Dawn: node dawn.js [PART_OF_A_NAME]
// It fails if Sampan does, or if on a real GPU a ResNet-18 step at 224² misses its bars.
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
const misses = [];
for await (const { workload, times, faults, cells } of race(entrants, process.argv[2] ?? "")) {
  console.log(`| ${cells.join(" | ")} |`);
  if (!workload) console.log(`|${"---|".repeat(cells.length)}`);
  else if (faults.Sampan) misses.push(`${workload.name} ${faults.Sampan}`);
  if (!workload?.name.match(/step.*224²/) || adapter.isSoftware) continue;
  for (const [name, bar] of Object.entries(BARS)) {
    if (!(times[name] / times.Sampan >= bar))
      misses.push(`${workload.name} is below ${bar}× ${name}`);
  }
}
for (const miss of misses) console.error(miss);
// Dawn keeps the process alive.
process.exit(Math.min(misses.length, 1));
