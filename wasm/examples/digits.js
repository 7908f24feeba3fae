// Learns to read handwritten digits, and saves the network.
//
//   node digits.js FOLDER OUT    where FOLDER holds MNIST's two training files, unzipped
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as sp from "sampan";

const { nn } = sp;
const [folder, out] = process.argv.slice(2);

const [pixels, digits] = ["train-images-idx3-ubyte", "train-labels-idx1-ubyte"].map((name) =>
  sp.decodeIdx(sp.toTensor(readFileSync(join(folder, name)))),
);
const images = pixels.astype("float32").divide(255).unsqueeze(1);
// The last fifth is kept for the test.
const cut = Math.floor((digits.size * 4) / 5);
const [x, y] = [images.tensorSplit([cut]), digits.astype("int64").tensorSplit([cut])];

sp.seed(1);
const net = new nn.Sequential(
  new nn.Conv2D(1, 32, 5, { padding: 2 }),
  new nn.BatchNorm2D(32),
  new nn.ReLU(),
  new nn.MaxPool2D(2),
  new nn.Flatten(),
  new nn.Linear(14 * 14 * 32, 10),
);
const adam = new sp.optimizer.Adam({ parameters: net.parameters() });
const lessons = new sp.io.DataLoader([x[0], y[0]], { batchSize: 32, shuffle: true });
const tests = new sp.io.DataLoader([x[1], y[1]], { batchSize: 100 });

for (let epoch = 1; epoch <= 2; epoch++) {
  net.train();
  for (const [batch, labels] of lessons) {
    sp.scope(() => nn.functional.crossEntropy(net.forward(batch), labels).backward());
    adam.step();
    adam.clearGrad();
  }
  net.eval();
  let right = 0;
  for (const [batch, labels] of tests) {
    sp.scope(() => {
      const guesses = sp.noGrad(() => net.forward(batch)).argmax({ axis: 1 });
      right += guesses.equal(labels).sum().toNumber();
    });
  }
  console.log(`epoch ${epoch}: accuracy ${right / y[1].size}`);
}
writeFileSync(out, sp.serialize(net.stateDict()));
