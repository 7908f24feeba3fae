import { load } from "../../dist/wasm/src/load.js";
import { loadedEntrant } from "./loaded.js";

const sp = await load({ threads: navigator.hardwareConcurrency });

export const entrant = loadedEntrant({
  open: (url) => sp.fetchModel(url, { cache: false }),
  run: (model, arrays, shape) =>
    sp.scope(() => {
      const tensors = arrays.map(([name, values]) => [name, sp.toTensor(values, { shape })]);
      return sp.noGrad(() => model.forward(Object.fromEntries(tensors))).data();
    }),
  close: (model) => model.dispose(),
});
