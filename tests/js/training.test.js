import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sp from "sampan";

test("gradients flow, and hooks see and change them", () => {
  const x = sp.toTensor(
    [
      [1, 2],
      [3, 4],
    ],
    { stopGradient: false },
  );
  const hook = x.registerHook((g) => g.multiply(10));
  sp.scope(() => x.matmul(x).sum({ axis: 0 }).backward());
  assert.deepEqual(x.grad.toArray(), [
    [70, 110],
    [90, 130],
  ]);
  assert.equal(hook.remove(), true);

  const error = new RangeError("mine");
  x.registerHook(() => {
    throw error;
  });
  assert.throws(
    () => x.sum().backward(),
    (caught) => caught === error,
  );
});

test("grad gives higher orders", () => {
  const x = sp.toTensor(2, { stopGradient: false });
  const [slope] = sp.grad(x.pow(3), x, { createGraph: true });
  assert.deepEqual([slope.item(), sp.grad(slope, x)[0].item(), x.grad], [12, 12, null]);
});

test("a layer starts from Paddle's weights, and lists each parameter once", () => {
  sp.seed(1);
  const shared = new sp.nn.Linear(2, 2);
  assert.deepEqual(
    shared.weight.data(),
    Float32Array.of(-1.1809572, 0.64892638, 0.43125069, -1.11156428),
  );
  const net = new sp.nn.Sequential(shared, shared, new sp.nn.Linear(2, 1, { bias: false }));
  assert.deepEqual(
    net.parameters().map((p) => p.shape),
    [[2, 2], [2], [2, 1]],
  );
});

test("a loader visits each row once, in step", () => {
  const x = sp.arange(7);
  const rows = (options) =>
    Array.from(new sp.io.DataLoader([x, x.neg()], options), ([a, b]) => {
      assert.equal(a.add(b).abs().sum().item(), 0);
      return a.toArray();
    });
  assert.deepEqual(rows({ batchSize: 3 }), [[0, 1, 2], [3, 4, 5], [6]]);
  assert.deepEqual(rows({ batchSize: 3, dropLast: true }), [
    [0, 1, 2],
    [3, 4, 5],
  ]);
  sp.seed(1);
  const shuffled = rows({ batchSize: 3, shuffle: true }).flat();
  assert.notDeepEqual(shuffled, x.toArray());
  assert.deepEqual(shuffled.sort(), x.toArray());
  assert.throws(() => new sp.io.DataLoader([x, sp.ones([2])]), /equally many rows/);
});

test("the housing network trains, in constant memory", () => {
  const text = readFileSync(
    new URL("../../python/sampan/data/housing.data", import.meta.url),
    "utf8",
  );
  const table = sp.toTensor(text.trim().split(/\s+/).map(Number), { shape: [-1, 14] });
  const [raw, y] = [table.index(":, :13"), table.index(":, 13:")];
  const x = raw.subtract(raw.mean({ axis: 0 })).divide(raw.std({ axis: 0 }));

  sp.seed(1);
  // Made in a scope, which parameters and moments must survive.
  let net, optimizer;
  sp.scope(() => {
    net = new sp.nn.Sequential(
      new sp.nn.Linear(13, 100),
      new sp.nn.ReLU(),
      new sp.nn.Linear(100, 1),
    );
    optimizer = new sp.optimizer.Adam({ learningRate: 0.01, parameters: net.parameters() });
  });
  const loss = new sp.nn.MSELoss();
  const held = [];
  for (let epoch = 0; epoch < 10; epoch++) {
    for (const [xs, ys] of new sp.io.DataLoader([x, y], { batchSize: 10, shuffle: true })) {
      sp.scope(() => loss.forward(net.forward(xs), ys).backward());
      optimizer.step();
      optimizer.clearGrad();
    }
    held.push(sp.memory());
  }
  assert.deepEqual(held.at(-1), held[0]);
  assert.ok(loss.forward(net.forward(x), y).item() < y.var().item() / 4);
});

test("small updates of a 16-bit weight add up, also across a saved state", () => {
  const weight = sp.toTensor([1], { dtype: "bfloat16", stopGradient: false });
  let state;
  for (let half = 0; half < 2; half++) {
    const adam = new sp.optimizer.Adam({ parameters: [weight] });
    assert.ok(!("0.master_weight" in adam.stateDict()));
    if (state) adam.setStateDict(state);
    for (let step = 0; step < 50; step++) {
      weight.sum().backward();
      adam.step();
      adam.clearGrad();
    }
    state = sp.deserialize(sp.serialize(adam.stateDict()));
  }
  assert.ok(Math.abs(state["0.master_weight"].item() - 0.9) < 1e-5);
  assert.equal(weight.item(), 230 / 256); // The nearest bfloat16.
});
