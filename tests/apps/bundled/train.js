/** Fits y = 2x + 1, and reports the line and the build of the core that did it. */
export function train(sp) {
  const x = sp.linspace(-1, 1, 20).reshape([20, 1]);
  const y = x.multiply(2).add(1);
  const line = new sp.nn.Linear(1, 1);
  const sgd = new sp.optimizer.SGD({ parameters: line.parameters(), learningRate: 0.3 });
  for (let step = 0; step < 200; step++) {
    sp.scope(() => sp.nn.functional.mseLoss(line.forward(x), y).backward());
    sgd.step();
    sgd.clearGrad();
  }
  const [slope, offset] = line.parameters().map((tensor) => tensor.item().toFixed(3));
  return `${slope}x + ${offset} with ${sp.getInstructionSet()} on ${sp.getNumThreads()}`;
}
