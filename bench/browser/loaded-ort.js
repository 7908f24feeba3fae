import * as ort from "../node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";
import { loadedEntrant } from "./loaded.js";

ort.env.wasm.numThreads = navigator.hardwareConcurrency;

export const entrant = loadedEntrant({
  open: (url) => ort.InferenceSession.create(url),
  async run(session, arrays, shape) {
    const tensors = arrays.map(([name, values]) => [name, new ort.Tensor(values, shape)]);
    const outputs = await session.run(Object.fromEntries(tensors));
    return outputs[session.outputNames[0]].data;
  },
  close: (session) => session.release(),
});
