// A jax-js function consumes its arguments, and `.ref` lends it one instead.
import * as jax from "../node_modules/@jax-js/jax/dist/index.js";
import { entrantFor, labels, RATE, weights } from "./entrant.js";
import { OPS } from "./jax-ops.js";

const { numpy: np, nn, lax } = jax;
await jax.init("wasm");
jax.defaultDevice("wasm");

const tensor = (values, shape) => np.array(values, { shape });
const lent = (arrays) => arrays.map((x) => x.ref);
const linear = (x, weight, bias) => np.matmul(x, weight).add(bias);

function compiled(op) {
  const run = jax.jit(op);
  return (...inputs) => run(...lent(inputs)).blockUntilReady();
}

/** The whole step, Adam included, is one compiled function. */
function trainer(start, lossOf, x, y) {
  const step = jax.jit(([parameters, means, squares], unbias1, unbias2, x, y) => {
    const [loss, grads] = jax.valueAndGrad(lossOf)(lent(parameters), x, y);
    const m = grads.map((g, i) => means[i].mul(0.9).add(g.ref.mul(0.1)));
    const v = grads.map((g, i) => squares[i].mul(0.999).add(np.square(g).mul(0.001)));
    const moved = parameters.map((p, i) => {
      const spread = np.sqrt(v[i].ref.mul(unbias2.ref)).add(1e-8);
      return p.sub(m[i].ref.mul(unbias1.ref).mul(RATE).div(spread));
    });
    return [loss, [moved, m, v]];
  });
  const zeros = () => start.map(({ shape }) => np.zeros(shape));
  let state = [start, zeros(), zeros()];
  let steps = 0;
  return async () => {
    steps++;
    const unbias = [0.9, 0.999].map((beta) => 1 / (1 - beta ** steps));
    const [loss, next] = step(state, ...unbias, x.ref, y.ref);
    state = await jax.blockUntilReady(next);
    return (await loss.data())[0];
  };
}

const layer = (shape, n, outputs) => [tensor(weights(shape, n), shape), np.zeros(outputs)];

function digitsLoss([filters, shift, scale, offset, weight, bias], x, oneHot) {
  const batch = x.shape[0];
  const features = lax.conv(x, filters, [1, 1], "SAME").add(shift);
  const average = (of) => np.mean(of, [0, 2, 3], { keepdims: true });
  const centred = features.ref.sub(average(features));
  const unit = centred.ref.div(np.sqrt(average(np.square(centred)).add(1e-5)));
  const active = nn.relu(unit.mul(scale).add(offset));
  const pooled = np.max(active.reshape([batch, 32, 14, 2, 14, 2]), [3, 5]);
  const scores = linear(pooled.reshape([batch, -1]), weight, bias);
  return nn.logSoftmax(scores).mul(oneHot).sum().div(-batch);
}

export const entrant = entrantFor({
  tensor,
  read: (x) => x.data(),
  dispose: (x) => x.dispose(),
  ops: Object.fromEntries(Object.entries(OPS).map(([name, op]) => [name, compiled(op)])),
  steps: {
    housing(x, y) {
      const loss = ([w1, b1, w2, b2], x, y) =>
        np.square(linear(nn.relu(linear(x, w1, b1)), w2, b2).sub(y)).mean();
      return trainer([...layer([13, 100], 0, [100]), ...layer([100, 1], 1, [1])], loss, x, y);
    },
    digits(x) {
      const channels = [32, 1, 1];
      const start = [
        ...layer([32, 1, 5, 5], 0, channels),
        ...[np.ones(channels), np.zeros(channels)],
        ...layer([14 * 14 * 32, 10], 1, [10]),
      ];
      return trainer(start, digitsLoss, x, nn.oneHot(np.array(labels(x.shape[0])), 10));
    },
  },
});
