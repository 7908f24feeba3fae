// What the libraries share on a GPU, where a call only queues its work.
import { numbers, sample } from "../browser/entrant.js";
import { NETWORKS } from "./networks.js";

/**
 * `op(workload, inputs)` gives a function that computes a tensor, or nothing if the library lacks
 * it. `trainer(network, inputs)` gives one that trains for a step and reads the loss. `finish`
 * waits for all that is queued. Whatever `hold` is given is disposed of before the next workload.
 */
export function entrantFor(name, { tensor, read, dispose, op, trainer, finish, activate }) {
  const held = [];
  const hold = (x) => {
    held.push(x);
    return x;
  };
  let run;
  return {
    name,
    where: "WebGPU",
    async prepare(workload) {
      activate?.();
      for (const x of held.splice(0)) await dispose(x);
      const inputs = workload.shapes.map((shape, i) => hold(tensor(numbers(shape, i), shape)));
      if (workload.trains) {
        run = trainer?.(NETWORKS[workload.op], inputs, hold);
        return run && [await run(), await run(), await run()];
      }
      const compute = await op(workload, inputs, hold);
      if (!compute) return null;
      run = async () => dispose(await compute());
      return sample(await read(hold(await compute())));
    },
    async time(runs) {
      activate?.();
      await run();
      await finish();
      const start = performance.now();
      for (let i = 0; i < runs; i++) await run();
      await finish();
      return Math.max(performance.now() - start, 0.005) / runs;
    },
  };
}
