import * as sp from "../../dist/wasm/src/index.js";
import { enable } from "../../dist/wasm/src/webgpu/index.js";
import { labels, RATE } from "../browser/entrant.js";
import { OPS } from "../browser/sampan-ops.js";
import { entrantFor } from "./entrant.js";
import { apply, NETWORKS, weightsOf } from "./networks.js";

export const adapter = await enable();

const F = sp.nn.functional;
const tensor = (values, shape) => sp.toTensor(values, { shape });

function functions(training, parameters, hold) {
  const start = ({ shape }) => [sp.zeros(shape), sp.ones(shape)].map(hold);
  const moments = new Map(parameters.filter(({ ndim }) => ndim === 1).map((x) => [x, start(x)]));
  return {
    ref: (x) => x,
    add: (a, b) => a.add(b),
    relu: (x) => F.relu(x),
    linear: (x, weight, bias) => F.linear(x, weight, bias),
    conv: (x, weight, stride, padding) => F.conv2d(x, weight, { stride, padding }),
    norm: (x, weight, bias) => F.batchNorm(x, ...moments.get(weight), { weight, bias, training }),
    maxPool: (x, size, stride, padding) => F.maxPool2d(x, size, { stride, padding }),
    meanOfPixels: (x) => x.mean({ axis: [2, 3] }),
    flatten: (x) => x.flatten(1),
  };
}

const parametersOf = (network, hold) =>
  weightsOf(network).map(({ values, shape }) => hold(sp.nn.parameter(tensor(values, shape))));

/** A workload that does not train, as a function of its inputs. */
export function forwardOf({ op }, hold) {
  if (op !== "classify") return OPS[op];
  const parameters = parametersOf(NETWORKS.resnet, hold);
  const f = functions(false, parameters, hold);
  return (x) => sp.noGrad(() => apply(NETWORKS.resnet, f, parameters, x));
}

function trainer(network, [x, targets], hold) {
  const parameters = parametersOf(network, hold);
  const f = functions(true, parameters, hold);
  const y = targets ?? hold(sp.toTensor(labels(x.shape[0]), { dtype: "int64" }));
  const sgd = new sp.optimizer.SGD({ parameters, learningRate: RATE });
  const step = () => {
    const loss = (targets ? F.mseLoss : F.crossEntropy)(apply(network, f, parameters, x), y);
    loss.backward();
    sgd.step();
    sgd.clearGrad();
    return [loss.itemAsync()];
  };
  return () => sp.scope(step)[0];
}

const on = (name, device) =>
  entrantFor(name, {
    activate: () => sp.setDevice(device),
    tensor,
    read: (x) => x.dataAsync(),
    dispose: (x) => x.dispose(),
    op(workload, inputs, hold) {
      const forward = forwardOf(workload, hold);
      return () => sp.scope(() => forward(...inputs));
    },
    trainer,
    // A tensor this large is computed on the GPU, after all that was queued before it.
    finish: () => sp.scope(() => [sp.ones([64]).dataAsync()])[0],
  });

export const entrants = [on("Sampan", "gpu"), on("Sampan's CPU", "cpu")];
