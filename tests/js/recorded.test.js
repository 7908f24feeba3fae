// Layers, schedules and optimizers against what tests/layers/record.py got from Paddle.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sp from "sampan";

const { nn, optimizer } = sp;
const { lr } = optimizer;
const paddles = JSON.parse(readFileSync(new URL("../layers/recorded.json", import.meta.url)));

function assertNear(tensors, want, label) {
  const got = [tensors].flat(2).flatMap((x) => [...x.data()]);
  assert.equal(got.length, want.length, label);
  const isNear = (x, i) => Math.abs(x - want[i]) <= 5e-6 * (1 + Math.abs(want[i]));
  assert.ok(got.every(isNear), `${label}: ${got} for ${want}`);
}

const LAYERS = {
  Bilinear: () => new nn.Bilinear(2, 3, 2),
  Conv1D: () => new nn.Conv1D(3, 2, 3, { padding: 1, paddingMode: "reflect" }),
  Conv2DTranspose: () => new nn.Conv2DTranspose(2, 1, 2, { stride: 2 }),
  GroupNorm: () => new nn.GroupNorm(1, 3, { epsilon: 0.1 }),
  InstanceNorm1D: () => new nn.InstanceNorm1D(3, { epsilon: 0.1 }),
  PReLU: () => new nn.PReLU({ numParameters: 3, init: 0.1 }),
  Softplus: () => new nn.Softplus({ beta: 2 }),
  AdaptiveAvgPool1D: () => new nn.AdaptiveAvgPool1D(3),
  AdaptiveMaxPool2D: () => new nn.AdaptiveMaxPool2D(2),
  SmoothL1Loss: () => new nn.SmoothL1Loss({ reduction: "sum", delta: 0.5 }),
  LSTMCell: () => new nn.LSTMCell(4, 2),
  SimpleRNN: () => new nn.SimpleRNN(4, 2, { activation: "relu", timeMajor: true }),
  GRU: () => new nn.GRU(4, 2, { numLayers: 2, dropout: 0.5 }),
  LSTM: () => new nn.LSTM(4, 2, { numLayers: 2, direction: "bidirect" }),
  MultiHeadAttention: () => new nn.MultiHeadAttention(4, 2, { kdim: 3, vdim: 2 }),
  TransformerEncoder() {
    const options = { activation: "gelu", normalizeBefore: true };
    return new nn.TransformerEncoder(new nn.TransformerEncoderLayer(4, 2, 6, options), 2);
  },
  Transformer: () =>
    new nn.Transformer({
      dModel: 4,
      nhead: 2,
      numEncoderLayers: 1,
      numDecoderLayers: 2,
      dimFeedforward: 6,
    }),
};

test("layers start, compute and name their state as Paddle's do", () => {
  for (const [name, { shapes, keys, result }] of Object.entries(paddles.layers)) {
    sp.seed(3);
    const layer = sp.scope(() => [LAYERS[name]().eval()])[0];
    assertNear(layer.forward(...shapes.map((shape) => sp.randn(shape))), result, name);
    assert.deepEqual(Object.keys(layer.stateDict()).sort(), keys, name);
  }
});

test("containers name and find their layers", () => {
  const list = new nn.LayerList(new nn.ReLU(), new nn.Linear(1, 1, { bias: false }));
  const heads = new nn.LayerDict({ a: list });
  assert.deepEqual(Object.keys(heads.stateDict()), ["a.1.weight"]);
  assert.deepEqual([...heads.get("a")], list.layers);
  assert.throws(() => heads.get("b"), { kind: "Index" });
  assert.throws(() => list.forward(sp.ones([1])), { kind: "NotImplemented" });
});

test("part of a state loads, and is cast", () => {
  const net = new nn.Sequential(new nn.Linear(1, 2), new nn.Linear(2, 1, { bias: false }));
  const saved = {
    "0.weight": sp.full([1, 2], 3, { dtype: "float16" }),
    "1.weight": sp.ones([2, 9]),
    more: sp.ones([1]),
  };
  assert.throws(() => net.setStateDict(saved, { strict: false }), /"0.weight" must be/);
  assert.throws(() => net.setStateDict(saved, { cast: true }), /"1.weight" must be/);
  assert.deepEqual(net.setStateDict(saved, { strict: false, cast: true }), {
    missingKeys: ["0.bias", "1.weight"],
    unexpectedKeys: ["1.weight", "more"],
  });
  assert.deepEqual(net.layers[0].weight.data(), Float32Array.of(3, 3));
});

test("schedules give Paddle's rates", () => {
  const schedules = {
    StepDecay: new lr.StepDecay(0.5, 3, { gamma: 0.5 }),
    PiecewiseDecay: new lr.PiecewiseDecay([2, 5], [0.5, 0.2, 0.1]),
    LambdaDecay: new lr.LambdaDecay(0.5, (epoch) => 1 / (1 + epoch)),
    MultiplicativeDecay: new lr.MultiplicativeDecay(0.5, (epoch) => 1 - 0.05 * epoch),
    OneCycleLR: new lr.OneCycleLR(0.5, 12, { annealStrategy: "linear" }),
    LinearWarmup: new lr.LinearWarmup(new lr.CosineAnnealingDecay(0.5, 6), 3, 0, 0.5),
  };
  for (const [name, rates] of Object.entries(paddles.schedules)) {
    for (const rate of rates) {
      assert.ok(Math.abs(schedules[name].lastLr - rate) < 1e-14, name);
      schedules[name].step();
    }
  }
  let state;
  for (const [i, metric] of paddles.plateau.metrics.entries()) {
    const plateau = new lr.ReduceOnPlateau(1, { factor: 0.5, patience: 1, cooldown: 1 });
    const sgd = new optimizer.SGD({ learningRate: plateau, parameters: [sp.ones([1])] });
    if (state) sgd.setStateDict(sp.deserialize(state));
    assert.equal(sgd.learningRate, paddles.plateau.rates[i]);
    plateau.step(metric);
    state = sp.serialize(sgd.stateDict());
    assert.throws(() => Object.assign(sgd, { learningRate: 1 }), /a schedule sets/);
  }
});

const OPTIMIZERS = {
  groups: (a, b, learningRate) =>
    new optimizer.AdamW({
      learningRate,
      parameters: [
        { params: [a] },
        { params: [b], learningRate: 0.5, weightDecay: 0.3, beta1: 0.5 },
      ],
    }),
  LBFGS: (a, b) =>
    new optimizer.LBFGS({
      parameters: [a, b],
      maxIter: 2,
      maxEval: 20,
      lineSearchFn: "strong_wolfe",
    }),
};

test("optimizers follow Paddle across a resumption, and leave no tensor behind", () => {
  for (const [name, want] of Object.entries(paddles.optimizers)) {
    const [a, b] = [1, -2].map((start) => nn.parameter(sp.toTensor([start])));
    const plain = () => new optimizer[name]({ learningRate: 0.01, parameters: [a, b] });
    const { tensors } = sp.memory();
    let state;
    const half = () => {
      const schedule = new lr.ExponentialDecay(0.1, 0.5);
      const descent = (OPTIMIZERS[name] ?? plain)(a, b, schedule);
      if (state) descent.setStateDict(sp.deserialize(state));
      const closure = () => {
        descent.clearGrad();
        const loss = a.pow(4).add(a.subtract(b).pow(2).multiply(3)).sum();
        loss.backward();
        return loss;
      };
      for (let step = 0; step < 2; step++) {
        if (name !== "LBFGS") closure();
        descent.step(...(name === "LBFGS" ? [closure] : []));
        schedule.step();
      }
      state = sp.serialize(descent.stateDict());
      descent.dispose();
    };
    sp.scope(half);
    sp.scope(half);
    assertNear([a, b], want, name);
    assert.ok(sp.memory().tensors <= tensors, name);
  }
});
