import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as sp from "sampan";
import { heapBytes } from "../../dist/wasm/src/bridge.js";

const TIMES = 100_000;
/** Freed blocks wait to be used again, so a heap's size wavers. One word a round would be 400 KB. */
const SLACK = { core: 16_000, engine: 400_000 };

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function measure() {
  collect();
  return { held: sp.memory(), core: heapBytes(), engine: process.memoryUsage().heapUsed };
}

function assertLeavesNothing(round) {
  for (let i = 0; i < 10_000; i++) round(i);
  const before = measure();
  for (let i = 0; i < TIMES; i++) round(i);
  const after = measure();
  assert.deepEqual(after.held, before.held);
  for (const [heap, slack] of Object.entries(SLACK)) {
    assert.ok(after[heap] - before[heap] < slack, `${heap}: ${before[heap]} to ${after[heap]}`);
  }
}

test("100,000 caught errors leave nothing behind", () => {
  const gone = sp.ones([1]);
  gone.dispose();
  function throwInHook() {
    const x = sp.toTensor([1], { stopGradient: false });
    x.registerHook(() => assert.fail("from the hook"));
    x.square().backward();
  }
  const mistakes = [
    [() => sp.ones([2, 3]).matmul(sp.ones([2, 3])), /inner sizes/],
    [() => sp.toTensor([1n]).floorDivide(0), /zero/],
    [() => sp.zeros([2 ** 40]), /out of memory/],
    [() => sp.toTensor([[1], [2, 3]]), /ragged/],
    [() => sp.ones([2]).index("0:x"), /cannot read/],
    [() => sp.deserialize(new Uint8Array(20)), /format/],
    [() => sp.add(() => 1, Symbol()), /cannot take/],
    [() => gone.registerHook(() => 1), /disposed/],
    [throwInHook, /from the hook/],
  ];
  assertLeavesNothing((i) => {
    const [mistake, message] = mistakes[i % mistakes.length];
    assert.throws(() => sp.scope(mistake), message);
  });
});

test("100,000 training steps leave nothing behind", () => {
  const { Linear, ReLU, Sequential, functional } = sp.nn;
  const net = new Sequential(new Linear(3, 8), new ReLU(), new Linear(8, 1));
  const adam = new sp.optimizer.Adam({ parameters: net.parameters() });
  let loss;
  assertLeavesNothing(() => {
    sp.scope(() => {
      const x = sp.randn([4, 3]);
      const error = functional.mseLoss(net.forward(x), x.sum({ axis: 1, keepdim: true }));
      error.backward();
      loss = error.item();
    });
    adam.step();
    adam.clearGrad();
  });
  assert.ok(loss < 0.01, `${loss}`);
});
