import assert from "node:assert/strict";
import { test } from "node:test";
import * as sp from "sampan";

class Of extends sp.nn.Layer {
  constructor(run) {
    super();
    this.run = run;
  }

  forward(...inputs) {
    return this.run(...inputs);
  }
}

const ROWS = [{ shape: [null, null] }];

function assertClose(got, wanted) {
  assert.deepEqual(got.shape, wanted.shape);
  assert.ok(sp.allclose(got, wanted, { atol: 1e-5 }).item());
}

test("a layer is traced in eval mode, and keeps its modes, names and memory", () => {
  const net = new sp.nn.Sequential(
    new sp.nn.Conv2D(1, 2, 3),
    new sp.nn.BatchNorm2D(2),
    new sp.nn.MaxPool2D(2),
    new sp.nn.Dropout(),
    new sp.nn.LeakyReLU(),
    new sp.nn.Flatten(),
  );
  const before = sp.memory();
  const bytes = sp.onnx.save(net, [{ shape: [null, 1, 8, 8], name: "image" }]);
  assert.deepEqual(sp.memory(), before);
  assert.ok(net.training);
  const loaded = sp.onnx.load(bytes);
  assert.deepEqual(Object.keys(loaded.stateDict()).sort(), Object.keys(net.stateDict()).sort());
  const image = sp.randn([7, 1, 8, 8]);
  assertClose(loaded.forward({ image }), net.eval().forward(image));
});

test("sizes stay open through numbers and through the text of an index", () => {
  const layer = new Of(([x], unused) => {
    assert.equal(unused, undefined);
    const [rows, columns] = x.shape;
    const half = x.index(`:, :${Math.ceil(columns / 2)}`);
    return { y: half.reshape([rows, 1, -1]).divide(Math.sqrt(columns)) };
  });
  const x = sp.randn([9, 51]);
  assertClose(sp.onnx.load(sp.onnx.save(layer, [ROWS, null])).forward(x), layer.forward([x]).y);
});

test("a refusal has its cause, and the user's line in its stack", () => {
  for (const [run, words] of [
    [(x) => x.multiply(x.sum().item()), /reads the value/],
    [(x) => sp.toTensor(x.data()), /reads the value/],
    [(x) => (x.shape[0] > 100 ? x.exp() : x.sin()), /branch/],
    [(x) => x.lgamma(), /no ONNX form of lgamma/],
    [(x) => x.reshape([1, 1]), /forward fails.*do not fill/],
  ]) {
    const isNamed = ({ message, stack }) =>
      words.test(message) && /\brun\b.*export\.test/.test(stack);
    assert.throws(() => sp.onnx.save(new Of(run), ROWS), isNamed);
  }
  assert.throws(() => sp.onnx.save(new Of(() => 1), ROWS), /must return tensors/);
  assert.throws(() => sp.onnx.save(new Of((x) => x), [{}]), /needs a shape/);
  assert.throws(() => sp.onnx.save({}, ROWS), /give a layer/);
});

test("a branch on one rare size is found", () => {
  const settings = { rows: 113 };
  class Rare extends sp.nn.Layer {
    forward = (x) => (x.shape[0] === settings.rows ? x.exp() : x.sin());
  }
  assert.throws(() => sp.onnx.save(new Rare(), [{ shape: [null] }]), /A branch, a loop/);
});
