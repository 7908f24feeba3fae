import "../node_modules/@tensorflow/tfjs/dist/tf.es2017.js";
import "../node_modules/@tensorflow/tfjs-backend-wasm/dist/tf-backend-wasm.es2017.min.js";
import { entrantFor, RATE, weights } from "./entrant.js";
import { opsOf } from "./tfjs-ops.js";

const { tf } = globalThis;
const threads = navigator.hardwareConcurrency;

// It takes each core for two hardware threads, and will not use both.
Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 * threads });
tf.enableProdMode();
tf.wasm.setThreadsCount(threads);
tf.wasm.setWasmPaths(
  new URL("../node_modules/@tensorflow/tfjs-backend-wasm/dist/", import.meta.url).href,
);
const started = (await tf.setBackend("wasm")) && (await tf.env().getAsync("WASM_HAS_SIMD_SUPPORT"));
if (!started || tf.wasm.getThreadsCount() !== threads) {
  throw new Error(`TensorFlow.js did not start with SIMD WebAssembly and ${threads} threads`);
}

export const entrant = entrantFor({
  tensor: (values, shape) => tf.tensor(values, shape),
  read: (x) => x.dataSync(),
  dispose: (x) => x.dispose(),
  ops: opsOf(tf),
  // This back end has no gradient for a convolution's weights, so it cannot train the digits.
  steps: {
    housing(x, y) {
      const layer = (shape, n) =>
        [tf.tensor(weights(shape, n), shape), tf.zeros([shape[1]])].map((x) => tf.variable(x));
      const [hidden, last] = [layer([13, 100], 0), layer([100, 1], 1)];
      const linear = (input, [weight, bias]) => tf.add(tf.matMul(input, weight), bias);
      const loss = () => tf.mean(tf.squaredDifference(linear(tf.relu(linear(x, hidden)), last), y));
      const adam = tf.train.adam(RATE, 0.9, 0.999, 1e-8);
      return () => tf.tidy(() => adam.minimize(loss, true, [...hidden, ...last]).dataSync()[0]);
    },
  },
});
