import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sp from "sampan";

const assertNear = (got, wanted, tolerance) =>
  assert.ok(Math.abs(got - wanted) <= tolerance, `${got} is not within ${tolerance} of ${wanted}`);

test("quantize turns each Linear into one with 8 or 4 bits, and frees its weight", () => {
  for (const [bits, dtype, shape] of [
    [8, "int8", [2, 64]],
    [4, "uint8", [2, 32]],
  ]) {
    const linear = new sp.nn.Linear(64, 2);
    const { weight } = linear;
    weight.setValue(sp.full([64, 2], 0.5));
    linear.bias.setValue(sp.toTensor([1, -1]));
    const net = new sp.nn.Sequential(linear, new sp.nn.ReLU());
    assert.equal(sp.nn.quantize(net, { bits }), net);
    assert.deepEqual([linear.weight.dtype, linear.weight.shape], [dtype, shape]);
    assert.deepEqual(Object.keys(net.stateDict()).sort(), ["0.bias", "0.scales", "0.weight"]);
    const [[first, second]] = net.forward(sp.full([1, 64], 3)).toArray();
    assertNear(first, 97, 1e-4);
    assertNear(second, 95, 1e-4);
    assert.throws(() => weight.sum(), /disposed/);
  }
});

test("a weight that another layer shares stays alive", () => {
  const [table, head] = [new sp.nn.Embedding(4, 4), new sp.nn.Linear(4, 4)];
  head.weight = table.weight;
  sp.nn.quantize(new sp.nn.LayerList(table, head));
  assert.deepEqual([table.weight.dtype, head.weight.dtype], ["float32", "int8"]);
});

test("a model with weights of 4 and 8 bits, as a release saved it, still runs", () => {
  // x @ w1 @ w2, where w1[i][j] is i % 16 - 8 for two columns, and w2 is [[127], [-3]].
  const model = sp.onnx.load(readFileSync(new URL("stored/quantized.onnx", import.meta.url)));
  const x = Array.from({ length: 32 }, (_, i) => i);
  const hidden = x.reduce((sum, each) => sum + each * ((each % 16) - 8), 0);
  assert.equal(model.forward(sp.toTensor([x])).toNumber(), hidden * 124);
});

test("a loaded model is quantized in place, and a failure leaves it as it was", () => {
  // relu(x @ [[1, -1], [2, 1]] + [0, -1]) @ [[3], [4]] + shift
  const model = sp.onnx.load(readFileSync(new URL("../python/models/dense.onnx", import.meta.url)));
  const run = (net) => net.forward(sp.toTensor([[1, 2]]), sp.toTensor([[10]])).toNumber();
  assert.throws(() => sp.nn.quantize(model, { bits: 4 }), /multiple of 32 inputs, got 2/);
  assert.equal(run(model), 25);
  sp.nn.quantize(model);
  assert.deepEqual(model.parameters(), [model.stateDict()["fc.bias"]]);
  // 1 becomes 64 steps of 2 / 127, and 3 becomes 95 of 4 / 127.
  const wanted = (128 / 127 + 4) * (380 / 127) + 10;
  assertNear(run(model), wanted, 1e-5);
  assertNear(run(sp.onnx.load(model.save())), wanted, 1e-5);
  assert.throws(() => sp.nn.quantize(model), /no matrix of floats/);
});
