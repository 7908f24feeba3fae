// Greedy text generation, with the weights in one format.
import { load } from "../../dist/wasm/src/load.js";
import { gpt2 } from "./gpt2.js";
import { FORMATS } from "./weight-formats.js";

/** " 1 2 3 4 5 6 7 8 9 10" in GPT-2's tokens. */
const PROMPT = [352, 362, 513, 604, 642, 718, 767, 807, 860, 838];
const TOKENS_PER_TURN = 32;
/** Ends the turn of a slow format early. */
const TURN_MS = 1500;

const sp = await load({ threads: navigator.hardwareConcurrency });
let forward;

const next = (ids, start) =>
  sp.scope(() =>
    sp
      .noGrad(() => forward(ids, start))
      .argmax()
      .toNumber(),
  );

function* tokens() {
  let token = next(PROMPT, 0);
  for (let position = PROMPT.length; ; position++) {
    yield token;
    token = next([token], position);
  }
}

export const entrant = {
  /** Gives the first `count` tokens. */
  async prepare({ url, format, count }) {
    const state = await sp.fetchModel(url, { cache: false });
    forward = gpt2(sp, state, FORMATS[format], PROMPT.length + TOKENS_PER_TURN);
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
