// What the two libraries that run loaded models share.
import { numbers, sample, timeRuns } from "./entrant.js";

/** The inputs by name. `input` is "image" or "tokens". */
function feeds(input, shape) {
  const values = numbers(shape, 0);
  if (input === "image") return { image: values };
  const ids = BigInt64Array.from(values, (x) => BigInt(Math.floor(15_000 + 13_000 * x)));
  return { input_ids: ids, attention_mask: ids.map(() => 1n), token_type_ids: ids.map(() => 0n) };
}

/** `run` takes typed arrays and gives one, as a page would, so both libraries copy both ways. */
export function loadedEntrant({ open, run, close }) {
  let model;
  let runOnce;
  return {
    async prepare({ url, input, shape }) {
      if (model) await close(model);
      model = await open(url);
      const arrays = Object.entries(feeds(input, shape));
      runOnce = () => run(model, arrays, shape);
      return sample(await runOnce());
    },
    time: (runs) => timeRuns(runOnce, runs),
  };
}
