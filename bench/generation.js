// Tokens a second from language models in Chromium, for each format of their weights.
import { FORMATS } from "./browser/weight-formats.js";
import { chromiumEntrants } from "./chromium.js";
import { timeInTurns } from "./measure.js";

/** SmolLM2 has a token for the space, and one for each digit. */
const spelled = (text) => Array.from(text, (each) => (each === " " ? 216 : 32 + Number(each)));

/** Each prompt counts from 1 to 10, and the model must count on. */
const MODELS = {
  distilgpt2: {
    url: "/hub/distilbert/distilgpt2/model.safetensors",
    network: "gpt2",
    prompt: [352, 362, 513, 604, 642, 718, 767, 807, 860, 838],
    expected: [1367, 1105, 1511, 1478, 1315],
  },
  "SmolLM2-135M": {
    url: "/hub/HuggingFaceTB/SmolLM2-135M-Instruct/model.safetensors",
    network: "llama",
    prompt: spelled(" 1 2 3 4 5 6 7 8 9 10"),
    expected: spelled(" 11 12 13 14 15"),
  },
};
const ROUNDS = 5;

/** `hub` is the folder of `benchmarkModels`. */
export async function measureGeneration(settings) {
  const [baseline, ...others] = Object.keys(FORMATS);
  const rows = [];
  for (const model of Object.keys(MODELS)) {
    const isChosen = (format) => `${model} ${format}`.includes(settings.only);
    if ([baseline, ...others].some(isChosen))
      rows.push(...(await measureModel(model, [baseline, ...others.filter(isChosen)], settings)));
  }
  return rows;
}

async function measureModel(model, formats, { hub, threads }) {
  const { expected, ...setup } = MODELS[model];
  const pages = Object.fromEntries(formats.map((format) => [format, "generation"]));
  const { entrants } = await chromiumEntrants(threads, pages, { hub });
  try {
    for (const { name, prepare } of entrants) {
      console.error(`${model} ${name}`);
      const tokens = await prepare({ ...setup, format: name, count: expected.length });
      if (`${tokens}` !== `${expected}`) {
        throw new Error(`${model} in ${name} gives the tokens ${tokens}, and not ${expected}.`);
      }
    }
    const medians = await timeInTurns(
      entrants.map((entrant) => ({ entrant, runs: 1 })),
      ROUNDS,
    );
    return formats.map((format, i) => ({
      model,
      format,
      tokensPerSecond: 1000 / medians[i],
      ratio: medians[0] / medians[i],
    }));
  } finally {
    for (const entrant of entrants) await entrant.close();
  }
}
