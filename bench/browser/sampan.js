import { load } from "../../dist/wasm/src/load.js";
import { entrantFor, labels, RATE, weights } from "./entrant.js";
import { OPS } from "./sampan-ops.js";

const sp = await load({ threads: navigator.hardwareConcurrency });
const { nn } = sp;
const tensor = (values, shape) => sp.toTensor(values, { shape });

function trainer(net, lossOf, x, y) {
  const parameters = net.parameters();
  for (const [n, weight] of parameters.filter(({ ndim }) => ndim > 1).entries()) {
    weight.setValue(tensor(weights(weight.shape, n), weight.shape));
  }
  const adam = new sp.optimizer.Adam({ parameters, learningRate: RATE });
  return () =>
    sp.scope(() => {
      const loss = lossOf(net.forward(x), y);
      loss.backward();
      adam.step();
      adam.clearGrad();
      return loss.item();
    });
}

export const entrant = entrantFor({
  tensor,
  read: (x) => x.data(),
  dispose: (x) => x.dispose(),
  ops: OPS,
  steps: {
    housing(x, y) {
      const net = new nn.Sequential(new nn.Linear(13, 100), new nn.ReLU(), new nn.Linear(100, 1));
      return trainer(net, nn.functional.mseLoss, x, y);
    },
    digits(x) {
      const net = new nn.Sequential(
        new nn.Conv2D(1, 32, 5, { padding: 2 }),
        new nn.BatchNorm2D(32),
        new nn.ReLU(),
        new nn.MaxPool2D(2),
        new nn.Flatten(),
        new nn.Linear(14 * 14 * 32, 10),
      );
      const y = sp.toTensor(labels(x.shape[0]), { dtype: "int64" });
      return trainer(net, nn.functional.crossEntropy, x, y);
    },
  },
});
