// Checks the libraries against each other, and then times them in turns.

/**
 * A library in a page or a process of its own.
 * @typedef {object} Entrant
 * @property {string} name
 * @property {"Chromium" | "native"} where
 * @property {(workload: object) => Promise<number[] | null>} prepare gives numbers to compare, or
 *   null if the library cannot run the workload
 * @property {(runs: number) => Promise<number>} time gives the milliseconds of one run
 * @property {() => Promise<void>} close
 */

const ROUNDS = 11;
const WARM_UP_MS = 400;
const TURN_MS = 50;
/** Long enough for the last library's threads to stop spinning. */
const REST_MS = 20;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** `tolerance` bounds each element's error or, for a quantized model, the norm of them all. */
export function agree({ tolerance, quantized }, a, b) {
  if (a.length !== b.length) return false;
  const errors = a.map((x, i) => x - b[i]);
  if (quantized) return Math.hypot(...errors) <= tolerance * Math.hypot(...b);
  const limit = tolerance * Math.max(...b.map(Math.abs));
  return errors.every((error) => Math.abs(error) <= limit);
}

function checkAgreement(workload, [first, ...rest]) {
  for (const { entrant, result } of rest) {
    if (!agree(workload, first.result, result)) {
      const starts = [first.result, result].map((numbers) => numbers.slice(0, 4).join(", "));
      throw new Error(
        `${workload.name}: ${first.entrant.name} and ${entrant.name} (${entrant.where}) differ: ` +
          starts.join(" against "),
      );
    }
  }
}

/** Warms a library up, and finds how many runs fill a turn. */
export async function runsPerTurn(entrant) {
  let runs = 1;
  for (let spent = 0; spent < WARM_UP_MS; ) {
    const each = await entrant.time(runs);
    spent += each * runs;
    runs = Math.min(Math.ceil(TURN_MS / each), 10 * runs);
  }
  return runs;
}

/** The median milliseconds of each `{ entrant, runs }`. */
export async function timeInTurns(field, rounds) {
  const turns = field.map((each) => ({ ...each, times: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { entrant, runs, times } of round % 2 ? turns : turns.toReversed()) {
      await pause(REST_MS);
      times.push(await entrant.time(runs));
    }
  }
  return turns.map(({ times }) => median(times));
}

/**
 * Median milliseconds, by place and then by library.
 * @param {Entrant[]} entrants
 */
export async function measure(workload, entrants) {
  const field = [];
  for (const entrant of entrants) {
    const result = await entrant.prepare(workload);
    if (result) field.push({ entrant, result, runs: await runsPerTurn(entrant) });
  }
  checkAgreement(workload, field);
  const times = await timeInTurns(field, ROUNDS);
  const medians = { Chromium: {}, native: {} };
  for (const [i, { entrant }] of field.entries()) medians[entrant.where][entrant.name] = times[i];
  return medians;
}
