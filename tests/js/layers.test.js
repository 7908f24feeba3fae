// The expected numbers are those of Paddle 3.3.1.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as sp from "sampan";

const { nn } = sp;

function near(got, want, tolerance = 1e-5) {
  assert.ok(Math.abs(got - want) < tolerance, `${got} for ${want}`);
}

function network() {
  return new nn.Sequential(
    new nn.Conv2D(2, 4, 3, { padding: 1, groups: 2 }),
    new nn.BatchNorm2D(4),
    new nn.ReLU(),
    new nn.MaxPool2D(2),
    new nn.AvgPool2D(2, { stride: 1 }),
    new nn.Flatten(),
    new nn.LayerNorm(16),
    new nn.Dropout(0.25),
    new nn.Linear(16, 3),
  );
}

test("a network follows Paddle from the same seed, and travels as a file", () => {
  sp.seed(5);
  const net = sp.scope(network);
  const [x, y] = [sp.randn([5, 2, 6, 6]), sp.toTensor([0n, 1n, 2n, 1n, 0n])];
  const settings = { learningRate: 0.05, momentum: 0.5, useNesterov: true, weightDecay: 0.01 };
  const optimizer = new sp.optimizer.Momentum({ parameters: net.parameters(), ...settings });
  const loss = (model) => new nn.CrossEntropyLoss().forward(model.forward(x), y);
  for (const expected of [1.7790018, 1.1283853, 1.0037736]) {
    const value = loss(net);
    near(value.item(), expected);
    value.backward();
    optimizer.step();
    optimizer.clearGrad();
  }
  const copy = network().eval();
  copy.setStateDict(sp.deserialize(sp.serialize(net.stateDict())));
  near(loss(copy).item(), 0.6793119);
  assert.equal(
    Object.keys(copy.stateDict()).join(" "),
    "0.weight 0.bias 1.weight 1.bias 1._mean 1._variance 6.weight 6.bias 8.weight 8.bias",
  );
  assert.throws(() => copy.setStateDict({}), /the state lacks "0.bias"/);
});

test("embeddings and signal convolutions start as Paddle's do", () => {
  sp.seed(5);
  const row = new nn.Embedding(3, 2).forward(sp.toTensor([2n]));
  assert.deepEqual(row.data(), Float32Array.of(-0.34017658, 0.4966265));
  near(new nn.Conv1D(1, 1, 2).forward(sp.ones([1, 1, 2])).item(), 0.8436481 + 1.0041572);
  assert.throws(() => new nn.Conv2D(3, 4, 3, { groups: 2 }), /Conv2D: groups must divide/);
});

test("activations are their functions", () => {
  const at = (Layer) => new Layer().forward(sp.toTensor(1)).item();
  near(at(nn.Tanh), Math.tanh(1));
  near(at(nn.Sigmoid), 1 / (1 + Math.exp(-1)));
  near(at(nn.GELU), 0.8413447);
});

test("each layer's options do what they do in Paddle", () => {
  const image = sp.arange(4).reshape([1, 1, 2, 2]);
  const flat = (layer, ...inputs) => [...layer.forward(...inputs).data()];
  assert.deepEqual(new nn.Flatten({ startAxis: 2 }).forward(image).shape, [1, 1, 4]);
  assert.deepEqual(new nn.Flatten({ startAxis: 0, stopAxis: 2 }).forward(image).shape, [2, 2]);

  for (const paddingIdx of [2, -1]) {
    const table = new nn.Embedding(3, 2, { paddingIdx });
    table.forward(sp.toTensor([1n, 2n])).backward();
    assert.deepEqual(table.weight.index(2).toArray(), [0, 0]);
    assert.deepEqual([...table.weight.grad.data()], [0, 0, 1, 1, 0, 0]);
  }
  assert.throws(() => new nn.Embedding(3, 2, { paddingIdx: 3 }), /out of range/);
  const short = new nn.Embedding(1, 2, { maxNorm: 0.001, normType: 1 });
  near(
    short
      .forward(sp.toTensor([0n]))
      .abs()
      .sum()
      .item(),
    0.001,
  );

  const conv = new nn.Conv1D(1, 1, 1, { padding: 1, paddingMode: "reflect", dataFormat: "NLC" });
  conv.weight.setValue(sp.ones([1, 1, 1]));
  assert.deepEqual(flat(conv, image.reshape([1, 4, 1])), [1, 0, 1, 2, 3, 2]);
  assert.throws(() => new nn.Conv2D(1, 1, 1, { paddingMode: "mirror" }), /got mirror/);

  assert.deepEqual(flat(new nn.MaxPool2D([1, 2], { dataFormat: "NHWC" }), image), [2, 3]);
  assert.deepEqual(flat(new nn.AvgPool2D(2, { divisorOverride: 3 }), image), [2]);
  const padded = new nn.AvgPool2D(2, { padding: 1, exclusive: false });
  assert.deepEqual(flat(padded, image), [0, 0.25, 0.5, 0.75]);
  const fixed = new nn.BatchNorm2D(2, { dataFormat: "NHWC", useGlobalStats: true });
  near(flat(fixed, image)[3], 3 / Math.sqrt(1 + 1e-5));

  const late = new nn.Dropout(0.25, { mode: "downscale_in_infer" }).eval();
  assert.deepEqual(flat(late, image), [0, 0.75, 1.5, 2.25]);
  assert.equal(new Set(flat(new nn.Dropout(0.5, { axis: 0 }), sp.ones([1, 99]))).size, 1);
  const tanhForm = 0.5 + 0.5 * Math.tanh(Math.sqrt(2 / Math.PI) * 1.044715);
  near(flat(new nn.GELU({ approximate: true }), sp.ones([]))[0], tanhForm);

  const chances = sp.toTensor([[0.25], [0.75]]);
  const soft = new nn.CrossEntropyLoss({ softLabel: true, useSoftmax: false, axis: 0 });
  near(flat(soft, chances, chances)[0], -0.25 * Math.log(0.25) - 0.75 * Math.log(0.75));
  const weighted = new nn.CrossEntropyLoss({ weight: sp.toTensor([1, 3]), reduction: "sum" });
  near(flat(weighted, sp.zeros([1, 2]), sp.toTensor([1n]))[0], 3 * Math.log(2));
});

test("each optimizer steps as Paddle's does, also when it is resumed", () => {
  const expected = {
    SGD: 1.265625,
    Momentum: -0.3543751,
    Adagrad: 2.7743595,
    Adadelta: 2.9986432,
    RMSProp: 2.0294249,
    Adam: 2.7003827,
    AdamW: 2.2880528,
  };
  for (const [name, value] of Object.entries(expected)) {
    const w = nn.parameter(sp.toTensor([3]));
    let state;
    for (let step = 0; step < 3; step++) {
      const optimizer = new sp.optimizer[name]({
        parameters: [w],
        learningRate: 0.1,
        weightDecay: 0.5,
      });
      if (state) optimizer.setStateDict(state);
      w.square().backward();
      optimizer.step();
      optimizer.clearGrad();
      state = optimizer.stateDict();
    }
    near(w.item(), value, 1e-6);
  }
  const parameters = [sp.ones([1])];
  assert.throws(() => new sp.optimizer.Adam({ parameters, lr: 1 }), /no option "lr"/);
  assert.throws(() => new sp.optimizer.Adam({ parameters, beta1: 1 }), /beta1 must be in/);
});

test("clipGradNorm scales all gradients alike", () => {
  const parameters = [3, 4, 5].map((value) => nn.parameter(sp.toTensor(value)));
  parameters[0].multiply(parameters[1]).backward();
  near(nn.clipGradNorm(parameters, 2.5), 5);
  assert.deepEqual(
    parameters.map((p) => p.grad?.item()),
    [2, 1.5, undefined],
  );
});
