// The networks, written once over each library's functions `f`. `next(shape)` gives a weight, and
// `next(shape, number)` one that starts as that number. `f.ref(x)` is a use that is not the last.
import { weights } from "../browser/entrant.js";

const linear = (f, next, x, inputs, outputs) =>
  f.linear(x, next([inputs, outputs]), next([outputs], 0));

function block(f, next, x, [inputs, outputs], size, stride) {
  const features = f.conv(x, next([outputs, inputs, size, size]), stride, size >> 1);
  return f.norm(features, next([outputs], 1), next([outputs], 0));
}

function resnet(f, next, images) {
  let x = f.maxPool(f.relu(block(f, next, images, [3, 64], 7, 2)), 3, 2, 1);
  let inputs = 64;
  for (const width of [64, 64, 128, 128, 256, 256, 512, 512]) {
    const stride = width / inputs;
    const hidden = f.relu(block(f, next, f.ref(x), [inputs, width], 3, stride));
    const change = block(f, next, hidden, [width, width], 3, 1);
    x = f.relu(f.add(change, stride === 1 ? x : block(f, next, x, [inputs, width], 1, stride)));
    inputs = width;
  }
  return linear(f, next, f.meanOfPixels(x), 512, 10);
}

export const NETWORKS = {
  housing: (f, next, x) => linear(f, next, f.relu(linear(f, next, x, 13, 100)), 100, 1),
  digits(f, next, x) {
    const features = f.maxPool(f.relu(block(f, next, x, [1, 32], 5, 1)), 2, 2, 0);
    return linear(f, next, f.flatten(features), 14 * 14 * 32, 10);
  },
  resnet,
};

/** The shape and the first values of each weight. */
export function weightsOf(network) {
  const all = [];
  const next = (shape, number) => {
    const values = weights(shape, all.length);
    all.push({ shape, values: number === undefined ? values : values.fill(number) });
  };
  network(new Proxy({}, { get: () => () => {} }), next);
  return all;
}

export function apply(network, f, parameters, x) {
  let used = 0;
  return network(f, () => parameters[used++], x);
}
