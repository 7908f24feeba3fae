// Its images have their channels last. They and the filters are transposed once, before the timing.
import { labels, RATE } from "../browser/entrant.js";
import { opsOf } from "../browser/tfjs-ops.js";
import { entrantFor } from "./entrant.js";
import { apply, NETWORKS, weightsOf } from "./networks.js";

async function library() {
  const require = globalThis.process?.getBuiltinModule("module").createRequire(import.meta.url);
  if (require) {
    require("@tensorflow/tfjs-backend-webgpu");
    return require("@tensorflow/tfjs");
  }
  await import("../node_modules/@tensorflow/tfjs/dist/tf.es2017.js");
  await import("../node_modules/@tensorflow/tfjs-backend-webgpu/dist/tf-backend-webgpu.es2017.js");
  return globalThis.tf;
}

const tf = await library();
tf.enableProdMode();
if (!(await tf.setBackend("webgpu"))) throw new Error("TensorFlow.js did not start with WebGPU");

const onBothAxes = (padding) => [
  [0, 0],
  [padding, padding],
  [padding, padding],
  [0, 0],
];

const functions = (training) => ({
  ref: (x) => x,
  add: tf.add,
  relu: tf.relu,
  linear: (x, weight, bias) => tf.add(tf.matMul(x, weight), bias),
  conv: (x, weight, stride, padding) =>
    tf.conv2d(x, weight, stride, padding === 0 ? "valid" : onBothAxes(padding)),
  norm(x, weight, bias) {
    const { mean, variance } = training
      ? tf.moments(x, [0, 1, 2])
      : { mean: tf.zerosLike(weight), variance: tf.onesLike(weight) };
    return tf.batchNorm(x, mean, variance, bias, weight, 1e-5);
  },
  maxPool: (x, size, stride, padding) => tf.maxPool(x, size, stride, padding, "floor"),
  meanOfPixels: (x) => tf.mean(x, [1, 2]),
  flatten: (x) => tf.reshape(tf.transpose(x, [0, 3, 1, 2]), [x.shape[0], -1]),
});

const reordered = (x, axes) => (x.rank === 4 ? tf.transpose(x, axes) : tf.clone(x));
const parametersOf = (network, hold) =>
  weightsOf(network).map(({ values, shape }) =>
    hold(tf.tidy(() => tf.variable(reordered(tf.tensor(values, shape), [2, 3, 1, 0])))),
  );

function trainer(network, [images, targets], hold) {
  const [x, parameters] = [hold(reordered(images, [0, 2, 3, 1])), parametersOf(network, hold)];
  const y = targets ?? hold(tf.tidy(() => tf.oneHot(labels(x.shape[0]), 10)));
  const lossOf = targets ? tf.losses.meanSquaredError : tf.losses.softmaxCrossEntropy;
  const sgd = hold(tf.train.sgd(RATE));
  return async () => {
    const loss = sgd.minimize(
      () => lossOf(y, apply(network, functions(true), parameters, x)),
      true,
      parameters,
    );
    const [value] = await loss.data();
    loss.dispose();
    return value;
  };
}

export const entrants = [
  entrantFor("TensorFlow.js", {
    tensor: (values, shape) => tf.tensor(values, shape),
    read: (x) => x.data(),
    dispose: (x) => x.dispose(),
    op({ op }, inputs, hold) {
      if (op !== "classify") return () => opsOf(tf)[op](...inputs);
      const [x, parameters] = [
        hold(reordered(inputs[0], [0, 2, 3, 1])),
        parametersOf(NETWORKS.resnet, hold),
      ];
      return () => tf.tidy(() => apply(NETWORKS.resnet, functions(false), parameters, x));
    },
    trainer,
    finish() {
      const backend = tf.backend();
      backend.endComputePassEncoder();
      backend.ensureCommandEncoderReady();
      backend.submitQueue();
      return backend.device.queue.onSubmittedWorkDone();
    },
  }),
];
