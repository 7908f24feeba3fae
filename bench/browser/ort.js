// ONNX Runtime Web cannot train, and each run copies its inputs in and its result out.
import * as ort from "../node_modules/onnxruntime-web/dist/ort.wasm.min.mjs";
import { entrantFor } from "./entrant.js";

ort.env.wasm.numThreads = navigator.hardwareConcurrency;

const ops = {};
const shared = entrantFor({
  tensor: (values, shape) => new ort.Tensor("float32", values, shape),
  read: (x) => x.data,
  dispose: (x) => x.dispose(),
  ops,
});
let session;

export const entrant = {
  time: shared.time,
  async prepare(workload) {
    const model = await globalThis.onnxModel(workload);
    if (!model) return null;
    await session?.release();
    session = await ort.InferenceSession.create(Uint8Array.from(model));
    ops[workload.op] = async (...inputs) => (await session.run({ ...inputs })).y;
    return shared.prepare(workload);
  },
};
