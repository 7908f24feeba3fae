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

test("members are found in arrays, and a link to the parent is no loop", () => {
  class Stack extends nn.Layer {
    blocks = [new nn.Linear(1, 1, { bias: false }), new nn.Dropout()];
    count = nn.buffer(sp.zeros([]));
    scratch = sp.zeros([]);
  }
  const stack = new Stack();
  stack.blocks[0].parent = stack;
  assert.deepEqual(Object.keys(stack.stateDict()), ["blocks.0.weight", "count"]);
  assert.equal(stack.parameters().length, 1);
  assert.equal(stack.eval().blocks[1].training, false);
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
