// Times the libraries on each workload, in a page or in Node.
import { agree, runsPerTurn, timeInTurns } from "../measure.js";
import { workloads } from "./workloads.js";

const ROUNDS = 5;

const figure = (x) => String(Number(x.toPrecision(3)));

/** Sampan's CPU comes first, and its results are those that the others must give. */
export async function entrantsOf(peers) {
  const { adapter, entrants } = await import("./sampan.js");
  const others = [];
  for (const peer of peers) others.push(...(await import(`./${peer}.js`)).entrants);
  return { adapter, entrants: [...entrants.toReversed(), ...others] };
}

/** Median milliseconds by library, and what went wrong for each that has none or a wrong result. */
async function measure(workload, entrants) {
  const [field, faults] = [[], {}];
  let wanted;
  for (const entrant of entrants) {
    try {
      const result = await entrant.prepare(workload);
      if (!result) continue;
      wanted ??= result;
      if (!agree(workload, result, wanted)) {
        faults[entrant.name] = "differs";
        console.error(
          `${workload.name}: ${entrant.name} gives ${result.slice(0, 3)} for ${wanted.slice(0, 3)}`,
        );
      }
      field.push({ entrant, runs: await runsPerTurn(entrant) });
    } catch (error) {
      faults[entrant.name] = "failed";
      console.error(`${workload.name}: ${entrant.name}: ${error}`);
    }
  }
  const times = await timeInTurns(field, ROUNDS);
  return {
    faults,
    times: Object.fromEntries(field.map(({ entrant }, i) => [entrant.name, times[i]])),
  };
}

/** Gives the head of a table, and then a row for each workload that has `only` in its name. */
export async function* race(entrants, only) {
  const names = entrants.map(({ name }) => name);
  yield { cells: ["median ms", ...names, "ratio to the CPU", "ratio to the fastest peer"] };
  for (const workload of workloads.filter(({ name }) => name.includes(only))) {
    const { times, faults } = await measure(workload, entrants);
    const peers = names
      .slice(2)
      .map((name) => times[name])
      .filter(Number.isFinite);
    const ratio = (time) =>
      Number.isFinite(time / times.Sampan) ? `${figure(time / times.Sampan)}×` : "–";
    const cell = (name) =>
      [times[name] && figure(times[name]), faults[name]].filter(Boolean).join(", ") || "–";
    const ratios = [times[names[0]], Math.min(...peers)].map(ratio);
    yield {
      workload,
      times,
      faults,
      cells: [workload.name.replace(", SGD", ""), ...names.map(cell), ...ratios],
    };
  }
}
