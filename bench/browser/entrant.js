// What the JavaScript libraries share. python/entrant.py does the same for the Python ones.

/** The most elements of a result that are compared. */
const SAMPLES = 5000;
export const RATE = 0.001;

/** Numbers in [-1, 1), the same for every library. */
export function numbers(shape, seed, scale = 1) {
  const length = shape.reduce((a, b) => a * b, 1);
  return Float32Array.from({ length }, (_, i) => {
    let x = Math.imul(i + 1, 0x9e3779b1) + seed;
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x >> 8) / 2 ** 23) * scale;
  });
}

/** The first values of a network's weight number `n`. Biases start as zeros. */
export const weights = (shape, n) => numbers(shape, 100 + n, 1 / 32);

export const labels = (batch) => Int32Array.from({ length: batch }, (_, i) => i % 10);

export function sample(all) {
  const stride = Math.ceil(all.length / SAMPLES);
  return [...all.filter((_, i) => i % stride === 0)];
}

/** The milliseconds of one run. */
export async function timeRuns(run, runs) {
  await run();
  const start = performance.now();
  for (let i = 0; i < runs; i++) {
    const pending = run();
    if (pending instanceof Promise) await pending;
  }
  // The clock ticks every 5 µs.
  return Math.max(performance.now() - start, 0.005) / runs;
}

/**
 * `library.ops` take tensors and give one. `library.steps` take tensors and give a function that
 * trains for one step and returns the loss. Either may give a promise instead.
 */
export function entrantFor({ tensor, read, dispose, ops, steps = {} }) {
  let inputs = [];
  let run;
  return {
    async prepare({ op, shapes }) {
      inputs.forEach(dispose);
      inputs = shapes.map((shape, i) => tensor(numbers(shape, i), shape));
      if (op in steps) {
        run = steps[op](...inputs);
        return [await run(), await run(), await run()];
      }
      if (!(op in ops)) return null;
      run = () => {
        const result = ops[op](...inputs);
        return result instanceof Promise ? result.then(dispose) : dispose(result);
      };
      return sample(await read(await ops[op](...inputs)));
    },
    time: (runs) => timeRuns(run, runs),
  };
}
