import "../node_modules/@tensorflow/tfjs-core/dist/tf-core.es2017.js";
import "../node_modules/@tensorflow/tfjs-backend-wasm/dist/tf-backend-wasm.es2017.js";

const { tf } = globalThis;

tf.enableProdMode();
tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
tf.wasm.setWasmPaths(
  new URL("../node_modules/@tensorflow/tfjs-backend-wasm/dist/", import.meta.url).href,
);
if (!(await tf.setBackend("wasm")) || !(await tf.env().getAsync("WASM_HAS_SIMD_SUPPORT"))) {
  throw new Error("TensorFlow.js did not start its SIMD WebAssembly back end");
}

export const name = `TensorFlow.js ${tf.version_core} wasm`;
export const tensor = (values, shape) => tf.tensor(values, shape, "float32");
export const read = (x) => x.dataSync();
export const dispose = (x) => x.dispose();

export const ops = {
  matmul: (a, b) => tf.matMul(a, b),
};
