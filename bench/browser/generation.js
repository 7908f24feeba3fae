// Greedy text generation, with the weights in one format.
import { load } from "../../dist/wasm/src/load.js";
import { gpt2 } from "./gpt2.js";
import { llama } from "./llama.js";
import { FORMATS } from "./weight-formats.js";

const NETWORKS = { gpt2, llama };
const TOKENS_PER_TURN = 32;
/** Ends the turn of a slow format early. */
const TURN_MS = 1500;

const sp = await load({ threads: navigator.hardwareConcurrency });
let forward;
let prompt;

const next = (ids, start) =>
  sp.scope(() =>
    sp
      .noGrad(() => forward(ids, start))
      .argmax()
      .toNumber(),
  );

function* tokens() {
  let token = next(prompt, 0);
  for (let position = prompt.length; ; position++) {
    yield token;
    token = next([token], position);
  }
}

export const entrant = {
  /** Gives the first `count` tokens. */
  async prepare({ url, network, format, count, ...setup }) {
    prompt = setup.prompt;
    const state = await sp.fetchModel(url, { cache: false });
    forward = NETWORKS[network](sp, state, FORMATS[format], prompt.length + TOKENS_PER_TURN);
    return tokens().take(count).toArray();
  },

  /** The milliseconds of one token, without the prompt's. */
  time() {
    const text = tokens();
    text.next();
    const start = performance.now();
    let count = 0;
    for (; count < TOKENS_PER_TURN && performance.now() - start < TURN_MS; count++) text.next();
    return (performance.now() - start) / count;
  },
};
