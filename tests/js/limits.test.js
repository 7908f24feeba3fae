// Each limit of docs/limits.md that JavaScript can reach.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as sp from "sampan";

const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

function fileWith(header, length = header.length) {
  const bytes = Buffer.concat([Buffer.alloc(8), Buffer.from(header)]);
  bytes.writeBigUInt64LE(BigInt(length));
  return bytes;
}

test("what is just within a limit works", () => {
  assert.equal(sp.toTensor(nested(32)).ndim, 32);
  assert.deepEqual(sp.ones([2 ** 29, 2 ** 29, 0]).shape, [2 ** 29, 2 ** 29, 0]);
  const quoted = `\\"${"[".repeat(100)}`;
  const metadata = sp.deserializeMetadata(fileWith(`{"__metadata__":{"a":"${quoted}"}}`));
  assert.deepEqual(metadata, { a: quoted.slice(1) });
});

test("what is beyond one is refused, with the limit", () => {
  const circle = [];
  circle.push(circle);
  let doubled = Array(1000).fill(0);
  for (let i = 0; i < 30; i++) doubled = [doubled, doubled];
  for (const [action, kind, message] of [
    [() => sp.ones(Array(33).fill(1)), "Value", /at most 32 axes/],
    [() => sp.toTensor(nested(33)), "Value", /at most 32 axes/],
    [() => sp.toTensor(nested(70)), "Value", /at most 64 deep/],
    [() => sp.toTensor(circle), "Value", /nested too deeply/],
    [() => sp.toTensor(Array(2 ** 32 - 1)), "Value", /50000000 items/],
    [() => sp.toTensor(doubled), "Value", /50000000 items/],
    [() => sp.zeros([2 ** 40, 0]).toArray(), "Value", /50000000 items/],
    [() => sp.ones([2 ** 32, 2 ** 32]), "Value", /too many elements/],
    [() => sp.ones([2]).tile([2n ** 62n]), "Value", /too many|too large/],
    [() => sp.ones([2 ** 32 + 2], { dtype: "uint8" }), "Memory", /4294967298 bytes/],
    [() => sp.ones([2 ** 31], { dtype: "uint8" }), "Memory", /2147483648 bytes/],
    [
      () =>
        sp
          .ones([1])
          .asStrided([2 ** 32 + 2], [0])
          .argmax(),
      "Memory",
      /out of memory/,
    ],
    [() => sp.ones(Array(32).fill(1)).unfold(0, 1, 1), "Value", /at most 32 axes/],
    [() => sp.einsum(`a->${"a".repeat(30)}`, sp.ones([2])), "Memory", /4294967296 bytes/],
    [() => sp.einsum(`a->${"a".repeat(33)}`, sp.ones([1])), "Value", /at most 32 axes/],
    [() => sp.deserialize(fileWith("{}", 100_000_001)), "Value", /100000000 bytes/],
    [() => sp.deserialize(fileWith(`{"a":${"[".repeat(1e7)}`)), "Value", /more than 64 deep/],
  ]) {
    assert.throws(() => sp.scope(action), { name: "SampanError", kind, message }, String(action));
  }
});

test("a message that quotes a long argument is cut between characters", () => {
  for (const start of ["", "a", "ab"]) {
    assert.throws(
      () => sp.ones([1]).index(start + "张".repeat(10_000)),
      ({ message }) => message.length < 10_000 && message.endsWith("张"),
    );
  }
});

test("when the heap is full to its last bytes, that can be caught, and all works again", () => {
  const before = sp.memory();
  const weight = sp.toTensor([1], { stopGradient: false });
  sp.scope(() => {
    // Freeing a graph must need no memory either.
    let sum = weight;
    const fill = (make) => {
      const forever = () => {
        while (true) make();
      };
      assert.throws(forever, { kind: "Memory", message: /out of memory.*sp\.scope/ });
    };
    for (let size = 2 ** 30; size > 1000; size /= 4) fill(() => sp.empty([size / 4]));
    for (let again = 0; again < 10; again++) {
      fill(() => {
        sum = sum.multiply(weight);
      });
      fill(() => sp.noGrad(() => weight.add(1)));
    }
  });
  weight.square().backward();
  assert.deepEqual(weight.grad.toArray(), [2]);
  assert.ok(sp.memory().bytes - before.bytes < 100);
  const last = sp.scope(() => sp.ones([2 ** 28]).item(-1));
  assert.equal(last, 1);
});

test("a list that finds no room on its way out leaves no tensor behind", () => {
  sp.scope(() => {
    const x = sp.zeros([20_000]);
    const spare = Array.from({ length: 400 }, () => sp.empty([2 ** 14]));
    for (let size = 2 ** 28; size > 1000; size /= 4) {
      assert.throws(() => {
        while (true) sp.empty([size]);
      }, /out of memory/);
    }
    // With a little more room each time, memory runs out at each stage of the call in turn.
    const messages = new Set();
    let slices;
    while (!slices) {
      spare.pop().dispose();
      const before = sp.memory().tensors;
      try {
        slices = x.unbind();
      } catch ({ message }) {
        messages.add(message.split(":")[0]);
        assert.equal(sp.memory().tensors, before);
      }
    }
    assert.deepEqual([slices.length, [...messages].sort()], [20_000, ["allocate", "unbind"]]);
  });
});

test("a network trains, and is saved, above the 2 GiB mark", () => {
  sp.scope(() => {
    // What is left of the lower half goes too, so that small objects land above it.
    const MARK = 2 ** 31;
    for (let size = 2 ** 26; size >= 16; size /= 4) {
      let filler;
      do filler = sp.empty([size], { dtype: "uint8" });
      while (filler.dataPtr() < MARK);
      filler.dispose();
    }
    const x = sp.toTensor(new Float32Array(300 * 300).fill(2), { shape: [300, 300] });
    assert.ok(x.dataPtr() > MARK);
    x.stopGradient = false;
    x.matmul(x).sum().backward();
    new sp.optimizer.SGD({ parameters: [x], learningRate: 0.5 }).step();
    const { saved } = sp.deserialize(sp.serialize({ saved: x }));
    assert.deepEqual([...new Set(saved.data())], [2 - 0.5 * 2 * 2 * 300]);
    assert.match(String(saved), /-598/);
  });
});
