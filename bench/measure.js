// Runs in the browser.
import { workloads } from "./workloads.js";

/** Sampan comes first: the others are checked against it. */
const LIBRARIES = ["sampan", "tfjs"];
const WARM_UP_ROUNDS = 5;
const TIMED_ROUNDS = 21;

/** Numbers in [-1, 1) from a linear congruential generator, the same in every run. */
function inputsFor({ shapes }) {
  let state = 1;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state / 2 ** 31;
  };
  const size = (shape) => shape.reduce((a, b) => a * b, 1);
  return shapes.map((shape) => [Float32Array.from({ length: size(shape) }, next), shape]);
}

function prepare(library, workload, inputs) {
  const tensors = inputs.map(([values, shape]) => library.tensor(values, shape));
  return {
    name: library.name,
    times: [],
    run() {
      const result = library.ops[workload.op](...tensors);
      const values = library.read(result);
      library.dispose(result);
      return values;
    },
    finish: () => tensors.forEach(library.dispose),
  };
}

function checkAgreement({ name, tolerance }, [sampan, ...peers]) {
  const ours = sampan.run();
  for (const peer of peers) {
    const theirs = peer.run();
    const limit = tolerance * theirs.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
    const close = (x, i) => Math.abs(x - theirs[i]) <= limit;
    if (ours.length !== theirs.length || !ours.every(close)) {
      throw new Error(`${name}: ${sampan.name} and ${peer.name} give different results`);
    }
  }
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

async function time(workload, libraries) {
  const inputs = inputsFor(workload);
  const entrants = libraries
    .filter((library) => workload.op in library.ops)
    .map((library) => prepare(library, workload, inputs));
  checkAgreement(workload, entrants);
  for (let round = -WARM_UP_ROUNDS; round < TIMED_ROUNDS; round++) {
    for (const entrant of round % 2 ? entrants : entrants.toReversed()) {
      await new Promise((resolve) => setTimeout(resolve));
      const start = performance.now();
      entrant.run();
      if (round >= 0) entrant.times.push(performance.now() - start);
    }
  }
  for (const entrant of entrants) entrant.finish();
  return Object.fromEntries(entrants.map(({ name, times }) => [name, median(times)]));
}

/** Median milliseconds, by workload and then by library. */
export async function measure() {
  const libraries = await Promise.all(LIBRARIES.map((name) => import(`./libraries/${name}.js`)));
  const results = {};
  for (const workload of workloads) results[workload.name] = await time(workload, libraries);
  return results;
}
