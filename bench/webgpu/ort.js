// ONNX Runtime Web cannot train. It runs Sampan's export of a workload, on tensors that stay on the GPU.
import * as sp from "../../dist/wasm/src/index.js";
import * as ort from "../node_modules/onnxruntime-web/dist/ort.webgpu.min.mjs";
import { entrantFor } from "./entrant.js";
import { forwardOf } from "./sampan.js";

function exported(workload, hold) {
  sp.setDevice("cpu");
  const layer = Object.assign(new (class extends sp.nn.Layer {})(), {
    forward: forwardOf(workload, hold),
  });
  return sp.onnx.save(
    layer,
    workload.shapes.map((shape) => ({ shape })),
  );
}

function uploaded(device, { data, dims }, hold) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: Math.ceil(data.byteLength / 16) * 16, usage });
  device.queue.writeBuffer(buffer, 0, data);
  hold({ dispose: () => buffer.destroy() });
  return ort.Tensor.fromGpuBuffer(buffer, { dataType: "float32", dims });
}

let previous;

export const entrants = [
  entrantFor("ONNX Runtime", {
    tensor: (values, shape) => new ort.Tensor("float32", values, shape),
    read: (x) => x.getData(),
    dispose: (x) => x.dispose(),
    async op(workload, inputs, hold) {
      const options = { executionProviders: ["webgpu"], preferredOutputLocation: "gpu-buffer" };
      const session = await ort.InferenceSession.create(exported(workload, hold), options);
      const device = await ort.env.webgpu.device;
      const feeds = session.inputNames.map((name, i) => [name, uploaded(device, inputs[i], hold)]);
      // Its device ends with its last session, and a later session then fails.
      await previous?.release();
      previous = session;
      return async () => Object.values(await session.run(Object.fromEntries(feeds)))[0];
    },
    finish: async () => (await ort.env.webgpu.device).queue.onSubmittedWorkDone(),
  }),
];
