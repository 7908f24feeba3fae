// Checks the libraries against each other, and then times them in turns.
import { setTimeout as pause } from "node:timers/promises";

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

export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function checkAgreement({ name, tolerance }, [first, ...rest]) {
  for (const { entrant, result } of rest) {
    const limit = tolerance * Math.max(...result.map(Math.abs));
    const close = (x, i) => Math.abs(x - result[i]) <= limit;
    if (first.result.length !== result.length || !first.result.every(close)) {
      const starts = [first.result, result].map((numbers) => numbers.slice(0, 4).join(", "));
      throw new Error(
        `${name}: ${first.entrant.name} and ${entrant.name} (${entrant.where}) differ: ` +
          starts.join(" against "),
      );
    }
  }
}

/** Warms a library up, and finds how many runs fill a turn. */
async function runsPerTurn(entrant) {
  let runs = 1;
  for (let spent = 0; spent < WARM_UP_MS; ) {
    const each = await entrant.time(runs);
    spent += each * runs;
    runs = Math.min(Math.ceil(TURN_MS / each), 10 * runs);
  }
  return runs;
}

/**
 * Median milliseconds, by place and then by library.
 * @param {Entrant[]} entrants
 */
export async function measure(workload, entrants) {
  const field = [];
  for (const entrant of entrants) {
    const result = await entrant.prepare(workload);
    if (result) field.push({ entrant, result, runs: await runsPerTurn(entrant), times: [] });
  }
  checkAgreement(workload, field);
  for (let round = 0; round < ROUNDS; round++) {
    for (const { entrant, runs, times } of round % 2 ? field : field.toReversed()) {
      await pause(REST_MS);
      times.push(await entrant.time(runs));
    }
  }
  const medians = { Chromium: {}, native: {} };
  for (const { entrant, times } of field) medians[entrant.where][entrant.name] = median(times);
  return medians;
}
