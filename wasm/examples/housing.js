// Predicts the price of a house from 13 figures about its town.
//
//   node housing.js FOLDER    where FOLDER holds housing.data, as python/sampan/data does
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as sp from "sampan";

const { nn } = sp;
const [folder] = process.argv.slice(2);

const text = readFileSync(join(folder, "housing.data"), "utf8");
const table = sp.toTensor(text.trim().split(/\s+/).map(Number), { shape: [-1, 14] });
const [figures, prices] = [table.index(":, :13"), table.index(":, 13:")];
const features = figures.subtract(figures.mean({ axis: 0 })).divide(figures.std({ axis: 0 }));

sp.seed(1);
const net = new nn.Sequential(new nn.Linear(13, 100), new nn.ReLU(), new nn.Linear(100, 1));
const adam = new sp.optimizer.Adam({ parameters: net.parameters(), learningRate: 0.01 });
const loader = new sp.io.DataLoader([features, prices], { batchSize: 10, shuffle: true });

console.log(`variance ${prices.var().item()}`);
for (let epoch = 1; epoch <= 10; epoch++) {
  for (const [x, y] of loader) {
    sp.scope(() => nn.functional.mseLoss(net.forward(x), y).backward());
    adam.step();
    adam.clearGrad();
  }
  const loss = sp.scope(() => nn.functional.mseLoss(net.forward(features), prices).item());
  console.log(`epoch ${epoch}: loss ${loss}`);
}
