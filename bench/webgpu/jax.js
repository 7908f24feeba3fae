// A jax-js function consumes its arguments, and `.ref` lends it one instead.
import { labels, RATE } from "../browser/entrant.js";
import { OPS } from "../browser/jax-ops.js";
import * as jax from "../node_modules/@jax-js/jax/dist/index.js";
import { entrantFor } from "./entrant.js";
import { apply, NETWORKS, weightsOf } from "./networks.js";

const { numpy: np, nn, lax } = jax;
await jax.init("webgpu");
jax.defaultDevice("webgpu");

const tensor = (values, shape) => np.array(values, { shape });
const lent = (arrays) => arrays.map((x) => x.ref);
const average = (x) => np.mean(x, [0, 2, 3], { keepdims: true });
const byChannel = (x) => x.reshape([-1, 1, 1]);
const onBothAxes = (padding) => [0, 1].map(() => [padding, padding]);

function standardized(x) {
  const centred = x.ref.sub(average(x));
  return centred.ref.div(np.sqrt(average(np.square(centred)).add(1e-5)));
}

const functions = (training) => ({
  ref: (x) => x.ref,
  add: (a, b) => a.add(b),
  relu: (x) => nn.relu(x),
  linear: (x, weight, bias) => np.matmul(x, weight).add(bias),
  conv: (x, weight, stride, padding) => lax.conv(x, weight, [stride, stride], onBothAxes(padding)),
  norm: (x, weight, bias) =>
    (training ? standardized(x) : x.div(Math.sqrt(1 + 1e-5)))
      .mul(byChannel(weight))
      .add(byChannel(bias)),
  // Its input has passed a ReLU, so zeros serve as padding.
  maxPool: (x, size, stride, padding) =>
    lax.reduceWindow(
      np.pad(x, [[0, 0], [0, 0], ...onBothAxes(padding)]),
      np.max,
      [size, size],
      [stride, stride],
    ),
  meanOfPixels: (x) => np.mean(x, [2, 3]),
  flatten: (x) => x.reshape([x.shape[0], -1]),
});

const parametersOf = (network) =>
  weightsOf(network).map(({ values, shape }) => tensor(values, shape));

/** The whole step is one compiled function. */
function trainer(network, [x, targets], hold) {
  const y = targets ?? hold(nn.oneHot(np.array(labels(x.shape[0])), 10));
  const lossOf = (parameters, x, y) => {
    const out = apply(network, functions(true), parameters, x);
    return targets
      ? np.square(out.sub(y)).mean()
      : nn.logSoftmax(out).mul(y).sum().div(-y.shape[0]);
  };
  const step = jax.jit((parameters, x, y) => {
    const [loss, grads] = jax.valueAndGrad(lossOf)(lent(parameters), x, y);
    return [loss, parameters.map((p, i) => p.sub(grads[i].mul(RATE)))];
  });
  let parameters = parametersOf(network);
  hold({ dispose: () => jax.tree.dispose(parameters) });
  return async () => {
    const [loss, next] = step(parameters, x.ref, y.ref);
    parameters = await jax.blockUntilReady(next);
    return (await loss.data())[0];
  };
}

export const entrants = [
  entrantFor("jax-js", {
    tensor,
    read: (x) => x.ref.data(),
    dispose: (x) => x.dispose(),
    op({ op }, inputs, hold) {
      const classify = (x, ...parameters) =>
        apply(NETWORKS.resnet, functions(false), parameters, x);
      const given =
        op === "classify" ? [...inputs, ...parametersOf(NETWORKS.resnet).map(hold)] : inputs;
      const run = jax.jit(OPS[op] ?? classify);
      return () => run(...lent(given)).blockUntilReady();
    },
    trainer,
    finish: () => jax.getWebGPUDevice().queue.onSubmittedWorkDone(),
  }),
];
