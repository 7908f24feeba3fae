// Tokens a second from distilgpt2 in Chromium, for each format of its weights.
import { FORMATS } from "./browser/weight-formats.js";
import { chromiumEntrants } from "./chromium.js";
import { timeInTurns } from "./measure.js";

const URL = "/hub/distilbert/distilgpt2/model.safetensors";
/** The prompt counts to 10, and these are " 11 12 13 14 15". */
const EXPECTED = [1367, 1105, 1511, 1478, 1315];
const ROUNDS = 5;

/** `hub` is the folder of `benchmarkModels`. */
export async function measureGeneration({ hub, threads, only }) {
  const [baseline, ...others] = Object.keys(FORMATS);
  const isChosen = (format) => `distilgpt2 ${format}`.includes(only);
  if (![baseline, ...others].some(isChosen)) return [];
  const formats = [baseline, ...others.filter(isChosen)];
  const pages = Object.fromEntries(formats.map((format) => [format, "generation"]));
  const { entrants } = await chromiumEntrants(threads, pages, { hub });
  try {
    for (const { name, prepare } of entrants) {
      console.error(`distilgpt2 ${name}`);
      const tokens = await prepare({ url: URL, format: name, count: EXPECTED.length });
      if (`${tokens}` !== `${EXPECTED}`) {
        throw new Error(`distilgpt2 in ${name} gives the tokens ${tokens}, and not ${EXPECTED}.`);
      }
    }
    const medians = await timeInTurns(
      entrants.map((entrant) => ({ entrant, runs: 1 })),
      ROUNDS,
    );
    return formats.map((format, i) => ({ format, tokensPerSecond: 1000 / medians[i] }));
  } finally {
    for (const entrant of entrants) await entrant.close();
  }
}
