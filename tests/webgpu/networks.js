// The housing and digits networks. This file also runs in a page and in a notebook's cell.

export function trainer(sp, name) {
  const { nn } = sp;
  sp.seed(1);
  const net =
    name === "housing"
      ? new nn.Sequential(new nn.Linear(13, 100), new nn.ReLU(), new nn.Linear(100, 1))
      : new nn.Sequential(
          new nn.Conv2D(1, 32, 5, { padding: 2 }),
          new nn.BatchNorm2D(32),
          new nn.ReLU(),
          new nn.MaxPool2D(2),
          new nn.Flatten(),
          new nn.Linear(14 * 14 * 32, 10),
        );
  const adam = new sp.optimizer.Adam({ parameters: net.parameters(), learningRate: 0.001 });
  /** Trains on a new batch, and gives a promise of the loss. */
  return () =>
    sp.scope(() => {
      const loss =
        name === "housing"
          ? nn.functional.mseLoss(net.forward(sp.randn([10, 13])), sp.randn([10, 1]))
          : nn.functional.crossEntropy(
              net.forward(sp.rand([4, 1, 28, 28])),
              sp.randint(0, 10, [4]),
            );
      loss.backward();
      adam.step();
      adam.clearGrad();
      return [loss.itemAsync()];
    })[0];
}

export async function firstLosses(sp, name, device) {
  sp.setDevice(device);
  const [step, losses] = [trainer(sp, name), []];
  while (losses.length < 20) losses.push(await step());
  return losses;
}
