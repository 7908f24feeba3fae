import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as sp from "sampan";

test("a scope frees all but what it returns or keeps", () => {
  const before = sp.memory();
  let lost, kept;
  const { pair } = sp.scope(() => {
    lost = sp.ones([8]);
    kept = sp.keep(lost.add(1));
    return { pair: sp.scope(() => [lost.add(2), new Map([[0, lost.add(3)]])]) };
  });
  assert.deepEqual(sp.memory(), { tensors: before.tensors + 3, bytes: before.bytes + 96 });
  assert.throws(() => lost.sum(), /disposed/);
  for (const tensor of [kept, pair[0], pair[1].get(0)]) tensor.dispose();
  assert.deepEqual(sp.memory(), before);
});

test("scope and noGrad refuse an async function", () => {
  let ran = false;
  const body = async () => {
    ran = true;
  };
  assert.throws(() => sp.scope(body), /async/);
  assert.throws(() => sp.noGrad(() => Promise.resolve()), /async/);
  assert.deepEqual([ran, sp.isGradEnabled()], [false, true]);
});

test("a disposed tensor never reaches another's data", () => {
  const old = sp.toTensor([1]);
  old.dispose();
  const next = sp.toTensor([2]);
  old[Symbol.dispose]();
  for (const use of [() => old.data(), () => old.shape, () => next.add(old)])
    assert.throws(use, /disposed/);
  assert.equal(next.item(), 2);
});

test("a pending graph survives the scope in which it was made", () => {
  const x = sp.toTensor([3], { stopGradient: false });
  sp.scope(() => x.add(1).square()).backward();
  assert.deepEqual(x.grad.toArray(), [8]);
});

test("parameters and an optimizer's state survive the scope in which they were made", () => {
  let weight, line, momentum;
  const step = () => {
    line.forward(weight).backward();
    momentum.step();
    momentum.clearGrad();
  };
  sp.scope(() => {
    weight = sp.toTensor([0], { stopGradient: false });
    line = new sp.nn.Linear(1, 1);
    sp.noGrad(() => line.weight.fill_(1));
    momentum = new sp.optimizer.Momentum({ parameters: [weight], learningRate: 1, momentum: 0.5 });
    step();
  });
  sp.scope(step);
  assert.equal(weight.item(), -1 - 1.5);
});

test("a tensor iterates over its first axis, and a disposed one can still be logged", () => {
  const x = sp.arange(4).reshape([2, 2]);
  const [first, second] = x;
  assert.deepEqual(
    [first.toArray(), Array.from(second, (one) => one.item())],
    [
      [0, 1],
      [2, 3],
    ],
  );
  assert.deepEqual([...sp.zeros([0, 3])], []);
  assert.throws(() => [...x.sum()], /0-D/);
  x.dispose();
  assert.throws(() => [...x], /disposed/);
  assert.equal(inspect([x]), "[ Tensor(disposed) ]");
});

test("tensors work above the 2 GiB mark", () => {
  sp.scope(() => {
    for (let i = 0; i < 2; i++) sp.empty([2 ** 30], { dtype: "uint8" });
    const high = new Float32Array(1 << 26).fill(2, -1);
    assert.deepEqual(sp.toTensor(high).index("-2:").toArray(), [0, 2]);
  });
});
