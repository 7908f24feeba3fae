import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sp from "sampan";

/** Written by real Paddle, through the safetensors package. */
const theirs = readFileSync(
  new URL("../python/checkpoints/paddle/dtypes.safetensors", import.meta.url),
);

test("a file from the safetensors package opens", () => {
  const tensors = sp.deserialize(theirs);
  for (const dtype of ["int8", "int16", "int32", "float16", "bfloat16", "float32", "float64"]) {
    assert.equal(tensors[dtype].dtype, dtype);
    assert.deepEqual(tensors[dtype].shape, [2, 3]);
    assert.deepEqual([...tensors[dtype].data()], [0, 1, 2, 3, 50, 100]);
  }
});

test("tensors and metadata come back as they were", () => {
  const weight = sp.toTensor([1, 2, 3, 4], { shape: [2, 2], stopGradient: false });
  const saved = { "层.weight": weight.transpose([1, 0]), step: sp.toTensor(2n ** 60n + 1n) };
  const bytes = sp.serialize(saved, { metadata: { epoch: "3" } });
  for (const form of [bytes, bytes.buffer, Uint8Array.of(0, ...bytes).subarray(1)]) {
    const loaded = sp.deserialize(form);
    assert.deepEqual([...loaded["层.weight"].data()], [1, 3, 2, 4]);
    assert.equal(loaded.step.toArray(), 2n ** 60n + 1n);
  }
  assert.deepEqual(sp.deserializeMetadata(bytes), { epoch: "3" });
  assert.deepEqual(sp.deserialize(sp.serialize({})), {});
});

test("any name is only a name", () => {
  const loaded = sp.deserialize(sp.serialize(new Map([["__proto__", sp.ones([1])]])));
  assert.deepEqual(Object.keys(loaded), ["__proto__"]);
});

test("only the tensors that are returned stay in memory", () => {
  const x = sp.ones([4]);
  const before = sp.memory();
  const bytes = sp.serialize({ x });
  sp.deserializeMetadata(bytes);
  assert.throws(() => sp.deserialize(bytes.subarray(0, -1)), /truncated/);
  const loaded = sp.deserialize(bytes);
  assert.deepEqual(sp.memory(), { tensors: before.tensors + 1, bytes: before.bytes + 16 });
  loaded.x.dispose();
  x.dispose();
});

test("a refusal names its cause", () => {
  assert.throws(() => sp.deserialize(new Uint8Array()), /empty/);
  assert.throws(() => sp.deserialize(new TextEncoder().encode("<html>404</html>")), /HTML/);
  assert.throws(() => sp.deserialize("model.safetensors"), /Uint8Array.*got String/);
  assert.throws(() => sp.serialize({ x: 1 }), /"x" must be a tensor/);
  assert.throws(() => sp.serialize([sp.ones([1])]), /an object or a Map/);
  assert.throws(() => sp.serialize({}, { metadata: { epoch: 3 } }), /"epoch" must be text/);
});

test("a network and its optimizer, as a release saved them, go on training", () => {
  const stored = (name) => readFileSync(new URL(`stored/${name}.safetensors`, import.meta.url));
  const net = new sp.nn.Sequential(new sp.nn.Linear(1, 1), new sp.nn.BatchNorm1D(1));
  const adam = new sp.optimizer.Adam({ parameters: net.parameters(), learningRate: 0.5 });
  net.setStateDict(sp.deserialize(stored("net")));
  adam.setStateDict(sp.deserialize(stored("adam")));
  assert.deepEqual(sp.deserializeMetadata(stored("net")), { step: "1" });

  // They were saved after a step from 2 to 1.5 with the gradient 4. The next gradient is 0.
  const [weight, bias] = net.parameters();
  weight.multiply(0).sum().backward();
  adam.step();
  const [mean, square] = [(0.9 * 0.4) / (1 - 0.9 ** 2), (0.999 * 0.016) / (1 - 0.999 ** 2)];
  assert.ok(Math.abs(weight.item() - (1.5 - (0.5 * mean) / Math.sqrt(square))) < 1e-4);
  assert.equal(bias.item(), 1);
});
