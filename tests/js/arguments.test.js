// No export drops an argument.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as sp from "sampan";
import * as loading from "sampan/load";
import * as layers from "../../dist/wasm/src/generated/layers.js";
import * as ops from "../../dist/wasm/src/generated/ops.js";
import * as schedules from "../../dist/wasm/src/generated/schedules.js";

const { nn } = sp;
const x = () => sp.ones([1, 1, 2, 2]);
const steps = () => sp.ones([1, 2, 2]);
const bytes = sp.serialize({});
const fixture = (name) => readFileSync(new URL(`../python/models/${name}`, import.meta.url));
const pixels = { width: 1, height: 1, data: new Uint8Array(4) };

/** For each hand-written function and constructor, a call with every argument that it takes. */
const CALLS = {
  load: () => [{}],
  loadOnnx: () => [fixture("dense.onnx"), {}],
  loadPaddle: () => [fixture("recurrent.json"), fixture("recurrent.pdiparams")],
  toTensor: () => [1, {}],
  serialize: () => [{}, {}],
  save: () => [new nn.ReLU(), [{ shape: [1] }]],
  saveStream: () => [new nn.ReLU(), [{ shape: [1] }]],
  serializeStream: () => [{}, {}],
  deserialize: () => [bytes],
  deserializeStream: () => [new Blob([bytes]).stream()],
  fetchModel: () => [`data:;base64,${Buffer.from(bytes).toString("base64")}`, {}],
  deserializeMetadata: () => [bytes],
  fromImageData: () => [pixels, {}],
  toImageData: () => [sp.ones([1, 1]), {}],
  keep: () => [x()],
  memory: () => [],
  lazyGuard: () => [() => 1],
  noGrad: () => [() => 1],
  scope: () => [() => 1],
  SampanError: () => ["Value", "message"],
  DataLoader: () => [[x()], {}],
  parameter: () => [x()],
  buffer: () => [x()],
  quantize: () => [new nn.Linear(2, 2), {}],
  clipGradNorm: () => [[x()], 1],
  clipGradNormAsync: () => [[x()], 1],
  setDevice: () => ["cpu"],
  getDevice: () => [],
  Layer: () => [],
  Sequential: () => [new nn.ReLU()],
  LayerList: () => [new nn.ReLU()],
  LayerDict: () => [new Map([["a", new nn.ReLU()]])],
  GRUCell: () => [2, 2],
  TransformerEncoder: () => [new nn.TransformerEncoderLayer(2, 1, 2), 1, {}],
  TransformerDecoder: () => [new nn.TransformerDecoderLayer(2, 1, 2), 1, {}],
  Transformer: () => [{ dModel: 2, nhead: 1, dimFeedforward: 2, numDecoderLayers: 1 }],
  LRScheduler: () => [],
  LinearWarmup: () => [0.5, 2, 0, 0.5],
  ReduceOnPlateau: () => [0.5, {}],
  Optimizer: () => ["SGD", { parameters: [x()] }, 0.1],
};
for (const name of ["SimpleRNNCell", "LSTMCell", "SimpleRNN", "GRU", "LSTM", "MultiHeadAttention"])
  CALLS[name] = () => [2, 2, {}];
for (const kind of ["Encoder", "Decoder"]) CALLS[`Transformer${kind}Layer`] = () => [2, 1, 2, {}];
for (const name of Object.keys(sp.optimizer)) CALLS[name] ??= () => [{ parameters: [x()] }];

/** The same for methods. Those that are not here take nothing. */
const METHOD_CALLS = {
  "Sequential.forward": () => [x()],
  "MultiHeadAttention.forward": () => [steps(), null, null, null],
  "Transformer.forward": () => [steps(), steps(), null, null, null],
  "LBFGS.step": () => [() => sp.ones([])],
  step: (owner) => (owner instanceof sp.optimizer.Optimizer ? [] : [1]),
  rateAt: () => [1],
  get: () => ["a"],
  forward: ({ constructor: { name } }) =>
    name.endsWith("Cell")
      ? [steps(), null]
      : name.includes("Encoder")
        ? [steps(), null]
        : name.includes("Decoder")
          ? [steps(), steps(), null, null]
          : [steps(), null, null],
  train: () => [true],
  setStateDict: (owner) =>
    owner instanceof nn.Layer ? [owner.stateDict(), {}] : [owner.stateDict()],
  index: () => [0],
  item: () => [0],
  itemAsync: () => [0],
  to: () => ["cpu"],
  toNumber: () => [0],
  set: () => [0, 1],
  registerHook: () => [() => {}],
  toString: () => [],
  toJSON: () => ["key"],
  "Symbol(Symbol.toPrimitive)": () => ["string"],
};

/** Private or protected in TypeScript, or called by Node alone. */
const HIDDEN =
  /^(constructor|walk|members|batches|run|adopt|addGroup|scheduleEntries|Symbol\(nodejs.*)$/;

function* exportsOf(module) {
  for (const value of Object.values(module)) {
    if (value[Symbol.toStringTag] === "Module") yield* exportsOf(value);
    else yield value;
  }
}

function* methodsOf(prototype) {
  if (prototype === Object.prototype || prototype === Error.prototype) return;
  for (const key of Reflect.ownKeys(prototype)) {
    const { value } = Object.getOwnPropertyDescriptor(prototype, key);
    if (typeof value === "function" && !HIDDEN.test(String(key))) yield key;
  }
  yield* methodsOf(Object.getPrototypeOf(prototype));
}

const refuses = (label, call, message = /./) =>
  assert.rejects(async () => call(), { name: "SampanError", message }, label);

async function checkWritten(label, call, valid) {
  await call(...valid());
  for (const surplus of [{ unknown: 1 }, 0.5]) {
    await refuses(`${label} takes a surplus ${surplus}`, () => call(...valid(), surplus));
  }
  const last = valid().at(-1);
  if (last?.constructor !== Object) return;
  const before = valid().slice(0, -1);
  await refuses(`${label} takes any option`, () => call(...before, { ...last, unknown: 1 }));
  await refuses(`${label} takes a number for its options`, () => call(...before, 2));
}

async function checkOp(label, call) {
  await refuses(label, () => call({ unknown: 1 }), /no option "unknown"/);
  await refuses(label, () => call(...Array(30).fill(1)), /too many arguments/);
}

/** A generated class checks its arguments before it looks at any. */
async function checkGenerated(Class) {
  const surplus = Array(9).fill(undefined).concat(1);
  await refuses(Class.name, () => new Class(...surplus), /too many arguments/);
  const options = Array(5).fill({ unknown: 1 });
  await refuses(Class.name, () => new Class(...options), /no option "unknown"|too many arguments/);
  const { forward, rateAt } = Class.prototype;
  await refuses(Class.name, () => (forward ?? rateAt)(...surplus), /too many arguments/);
}

async function checkMethods(Class, make) {
  for (const key of methodsOf(Class.prototype)) {
    const label = `${Class.name}.${String(key)}`;
    const valid = METHOD_CALLS[label] ?? METHOD_CALLS[String(key)];
    const call = (...args) => make()[key](...args);
    if (/^Layer(List|Dict)\.forward$/.test(label)) continue;
    const isOp = Class === sp.Tensor && key in ops.methods && !valid;
    await (isOp ? checkOp(label, call) : checkWritten(label, call, () => valid?.(make()) ?? []));
  }
}

test("every export, and every method, refuses an unknown option and a surplus argument", async () => {
  const generated = new Set(Object.values(ops));
  const classes = new Set([...Object.values(layers), ...Object.values(schedules)]);
  const all = new Set([...exportsOf(sp), ...exportsOf(loading)]);
  assert.ok(all.size > 500);
  for (const value of all) {
    const valid = CALLS[value.name];
    if (generated.has(value)) await checkOp(String(value), value);
    else if (classes.has(value)) await checkGenerated(value);
    else if (value === sp.Tensor) {
      await refuses("Tensor", () => new sp.Tensor(x().handle), /toTensor/);
      await checkMethods(value, () => nn.parameter(x()).clone());
    } else if (!valid) assert.fail(`${value.name} needs an entry in CALLS`);
    else if (!String(value).startsWith("class")) await checkWritten(value.name, value, valid);
    else {
      await checkWritten(value.name, (...args) => new value(...args), valid);
      await checkMethods(value, () => new value(...valid()));
    }
  }
  const hook = nn.parameter(x()).registerHook(() => {});
  await checkWritten("remove", hook.remove, () => []);
});

test("an argument in the wrong place, or of the wrong type, is refused where it is given", () => {
  for (const [call, message] of [
    [() => new nn.Conv2D(1, 1, 3, 2, 1), /^Conv2D: the options go in an object, as \{ stride, /],
    [() => new nn.MaxPool2D(2, 2), /^MaxPool2D: the options go in an object/],
    [() => new nn.MaxPool2D({ kernelSize: 2 }), /kernelSize must be a number/],
    [() => new nn.Dropout({ p: 0.2 }), /p must be a number/],
    [() => new nn.Linear(1, 1, { bias: 0 }), /bias must be a boolean/],
    [() => new nn.Linear(1, 1, new Map([["bias", false]])), /got Map/],
    [() => new nn.Linear(1, 1, Object.create({ biasAttr: false })), /no option "biasAttr"/],
    [() => new nn.Sequential([new nn.ReLU()]), /must be a layer, got Array/],
    [() => new nn.ReLU().train("false"), /training must be a boolean/],
    [() => new sp.io.DataLoader([x()], { shuffle: "no" }), /shuffle must be a boolean/],
    [() => sp.keep([x(), x()]), /^keep: expected a tensor, got Array/],
    [() => nn.clipGradNorm([[x()]], 1), /expected a tensor, got Array/],
    [() => sp.toTensor([1], "int32"), /as \{ dtype, /],
    [() => x().registerHook(1), /hook must be a function/],
  ]) {
    assert.throws(call, { kind: "Argument", message }, String(call));
  }
});

test("the index and the array that an array's methods add are not arguments", () => {
  const xs = [[1, 4], [9]].map(sp.toTensor).map(sp.keep);
  const values = (tensors) => tensors.map((tensor) => tensor.toArray());
  assert.deepEqual(values(xs.map(sp.sqrt)), [[1, 2], [3]]);
  assert.deepEqual(values(xs.map(sp.sum)), [5, 9]);
  assert.deepEqual(xs.reduce(sp.add).toArray(), [10, 13]);
  assert.deepEqual(sp.randint(1, 2, [3, 3, 1]).shape, [3, 3, 1]);
  assert.throws(() => sp.sqrt(xs[0], 1, xs), /too many arguments/);
  assert.throws(() => sp.keep(xs[0], 1, xs), /too many arguments/);
});
