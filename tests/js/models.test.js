import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sp from "sampan";

const fixture = (name) => readFileSync(new URL(`../python/models/${name}`, import.meta.url));
// relu(x @ [[1, -1], [2, 1]] + [0, -1]) @ [[3], [4]] + shift
const dense = () => sp.onnx.load(fixture("dense.onnx"));
const x = sp.keep(sp.toTensor([[1, 2]]));
const shift = sp.keep(sp.toTensor([[10]]));

test("a loaded model takes its inputs by position or by name", () => {
  const model = dense();
  assert.deepEqual(model.inputs[0], { name: "x", dtype: "float32", shape: [-1, 2] });
  assert.deepEqual(model.metadata, { labels: "猫 狗" });
  for (const inputs of [[x, shift], [x, { shift }], [{ shift, x }]]) {
    assert.deepEqual(model.forward(...inputs).toArray(), [[25]]);
  }
  assert.throws(() => model.forward(x), /no tensor is given for shift/);
});

test("it trains, is cut and is saved again", () => {
  const model = dense();
  assert.deepEqual(Object.keys(model.stateDict()), ["fc.weight", "fc.bias", "head.weight"]);
  model.forward(x, shift).sum().backward();
  new sp.optimizer.SGD({ learningRate: 0.5, parameters: model.parameters().slice(2) }).step();
  assert.deepEqual(sp.onnx.load(model.save()).forward(x, shift).toArray(), [[12.5]]);
  assert.deepEqual(model.cut("hidden").forward(x, shift).toArray(), [[5, 0]]);
});

test("disposing of it frees all that it held", () => {
  const before = sp.memory().bytes;
  const model = dense();
  sp.scope(() => void sp.noGrad(() => model.forward(x, shift)));
  model.dispose();
  assert.ok(sp.memory().bytes <= before);
});

test("Paddle's exports load from text or bytes", () => {
  const json = fixture("recurrent.json");
  for (const program of [json, json.toString()]) {
    const model = sp.jit.load(program, fixture("recurrent.pdiparams"));
    const [shares, cell] = model.forward(sp.ones([5, 4], { dtype: "int64" }));
    assert.deepEqual(cell.shape, [4, 5, 2]);
    assert.ok(Math.abs(shares.sum().item() - 5) < 1e-5);
  }
});

test("bad bytes are refused", () => {
  assert.throws(() => sp.onnx.load(fixture("dense.onnx").subarray(0, 99)), /truncated/);
  assert.throws(() => sp.onnx.load("model.onnx"), /give a Uint8Array/);
});
