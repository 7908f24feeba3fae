// A device that the test owns, and so can watch and break. As on a page's main thread, no read blocks.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as sp from "sampan";
import { enable, statistics } from "sampan/webgpu";
import { create } from "webgpu";
import { started } from "../../dist/wasm/src/webgpu/start.js";
import { assertNear } from "./near.js";
import { firstLosses, trainer } from "./networks.js";

const { nn } = sp;
const F = nn.functional;
const dawn = create([]);
const calls = { submit: 0, mapAsync: 0, createBuffer: 0, createComputePipeline: 0 };
/** While this is set, the device has no room for a buffer of that size or more. */
let roomBelow = Infinity;
let device;

function count(owner, method) {
  const original = owner[method].bind(owner);
  owner[method] = (...args) => {
    calls[method]++;
    return original(...args);
  };
}

async function open() {
  device = await (await dawn.requestAdapter()).requestDevice();
  const [createBuffer, popErrorScope] = [
    device.createBuffer.bind(device),
    device.popErrorScope.bind(device),
  ];
  let pops = 0;
  let isFull = false;
  device.createBuffer = (descriptor) => {
    isFull ||= descriptor.size >= roomBelow;
    const buffer = createBuffer(
      descriptor.size >= roomBelow ? { ...descriptor, usage: 0 } : descriptor,
    );
    count(buffer, "mapAsync");
    return buffer;
  };
  // The scope for memory is the outermost of three.
  device.popErrorScope = () => {
    const popped = popErrorScope();
    if (++pops % 3 !== 0 || !isFull) return popped;
    isFull = false;
    return Promise.resolve({ message: "no room" });
  };
  count(device.queue, "submit");
  count(device, "createBuffer");
  count(device, "createComputePipeline");
  return enable({ device });
}

after(() => device.destroy());

test("without enable, the error says what to do", () => {
  assert.throws(() => sp.setDevice("gpu"), /await enable\(\) from "sampan\/webgpu"/);
  assert.equal(sp.getDevice(), "cpu");
});

test("asynchronous reads work on the CPU too", async () => {
  const x = sp.toTensor([[1, 2]]);
  const reads = [x.itemAsync(0, 1), x.dataAsync(), x.toArrayAsync(), x.cpuAsync().then(String)];
  const text = String(x);
  x.zero_();
  assert.deepEqual(await Promise.all(reads), [2, Float32Array.of(1, 2), [[1, 2]], text]);
});

test("a blocking read names the asynchronous ones, which give the values of their moment", async () => {
  assert.equal((await open()).canBlock, false);
  sp.setDevice("gpu");
  const x = sp.arange(100n).reshape([10, 10]).t();
  assert.equal(x.place, "gpu:0");
  for (const y of [x, sp.ones([1])]) {
    for (const read of [
      () => y.item(0),
      () => y.data(),
      () => y.toArray(),
      () => String(y),
      () => y.to("cpu"),
    ]) {
      assert.throws(read, /itemAsync\(\), dataAsync\(\), toArrayAsync\(\)/);
    }
  }
  assert.throws(() => x.nonzero(), /^SampanError: nonzero: this thread cannot wait/);
  const { tensors } = sp.memory();
  const reads = sp.scope(() => [
    x.itemAsync(0, 1),
    x.index(2).toArrayAsync(),
    x.astype("float16").dataAsync(),
  ]);
  x.zero_();
  const [item, row, data] = await Promise.all(reads);
  assert.deepEqual([item, row[1], data[99]], [10n, 12n, 99]);
  assert.ok(sp.memory().tensors <= tensors);
});

test("the housing and digits networks give the CPU's losses", async () => {
  for (const name of ["housing", "digits"]) {
    const wanted = await firstLosses(sp, name, "cpu");
    assertNear(await firstLosses(sp, name, "gpu"), wanted, 1e-3);
  }
});

test("a digits step makes at most two submissions and one read, and 1,000 leave the buffers flat", async () => {
  const step = trainer(sp, "digits");
  for (let i = 0; i < 10; i++) await step();
  const [before, { buffers, bytes }] = [{ ...calls }, statistics()];
  for (let i = 0; i < 1000; i++) {
    const { submit, mapAsync } = calls;
    await step();
    assert.ok([1, 2].includes(calls.submit - submit));
    assert.equal(calls.mapAsync - mapAsync, 1);
  }
  assert.deepEqual(calls, {
    ...calls,
    createBuffer: before.createBuffer,
    createComputePipeline: before.createComputePipeline,
  });
  assert.deepEqual(statistics(), { ...statistics(), buffers, bytes });
});

class Speller extends nn.Layer {
  embedding = new nn.Embedding(30, 16);
  encoder = new nn.TransformerEncoderLayer(16, 2, 32, { attnDropout: 0 });
  lstm = new nn.LSTM(16, 8);
  head = new nn.Linear(8, 30);
  forward(ids) {
    const waves = sp.arange(0, 7, 0.1).sin().unsqueeze(1);
    return this.head.forward(
      this.lstm.forward(this.encoder.forward(this.embedding.forward(ids).add(waves)))[0],
    );
  }
}

test("a step with embeddings, attention, dropout, an LSTM and a metric needs no read", async () => {
  const train = (place) =>
    sp.scope(() => {
      sp.setDevice("cpu");
      sp.seed(2);
      const [net, ids] = [new Speller().to(place), sp.randint(0, 30, [16, 70])];
      sp.setDevice(place);
      const adam = new sp.optimizer.AdamW({ parameters: net.parameters() });
      const labels = ids.to(place).reshape([-1, 1]);
      return [0, 1].flatMap(() => {
        const scores = net.forward(ids).reshape([-1, 30]);
        const loss = F.crossEntropy(scores, labels);
        loss.backward();
        const norm = nn.clipGradNormAsync(net.parameters(), 0.1);
        adam.step();
        adam.clearGrad();
        return [loss.itemAsync(), norm, sp.metric.accuracy(scores, labels).itemAsync()];
      });
    });
  const wanted = await Promise.all(train("cpu"));
  assertNear(await Promise.all(train("gpu")), wanted, 1e-4, 1);
});

test("a model that computes with its shapes loads and runs with no read", async () => {
  sp.setDevice("cpu");
  const layer = new nn.TransformerEncoderLayer(16, 2, 32).eval();
  const [file, x] = [sp.onnx.save(layer, [{ shape: [null, null, 16] }]), sp.randn([3, 9, 16])];
  const [wanted, weights] = [layer.forward(x).data(), sp.serialize(layer.stateDict())];
  sp.setDevice("gpu");
  const model = sp.onnx.load(file);
  const y = sp.noGrad(() => model.forward(x));
  assert.deepEqual([model.parameters()[0].place, y.place], ["gpu:0", "gpu:0"]);
  assertNear(await y.dataAsync(), wanted, 1e-5, 1);

  for (const state of [
    sp.deserialize(weights),
    await sp.deserializeStream(new Blob([weights]).stream()),
  ]) {
    assert.equal(Object.values(state)[0].place, "gpu:0");
    const twin = sp.lazyGuard(() => new nn.TransformerEncoderLayer(16, 2, 32).eval());
    twin.setStateDict(state);
    assertNear(await twin.forward(x).dataAsync(), wanted, 1e-5, 1);
    assert.deepEqual(
      new Uint8Array(await new Response(sp.serializeStream(twin.stateDict())).arrayBuffer()),
      weights,
    );
  }
});

test("a bad index rejects the next read, and spoils no weight", async () => {
  const [w, far] = [sp.ones([50]), sp.arange(40n).multiply(2)];
  w.add_(w.gather(far).sum());
  await assert.rejects(w.dataAsync(), /out of range/);
  assert.equal(await w.sum().itemAsync(), 50);
});

test("a tensor above the adapter's limit, and a full GPU, are errors that can be caught", async () => {
  const { bufferLimit } = await enable();
  assert.throws(() => sp.zeros([bufferLimit / 4 + 1]), {
    kind: "Memory",
    message: new RegExp(`may have ${bufferLimit} bytes`),
  });
  const kept = sp.arange(5000).astype("float32");
  assert.equal(await kept.itemAsync(7), 7);

  roomBelow = 2 ** 22;
  const large = sp.ones([2 ** 20]);
  const derived = kept.add(large.sum());
  kept.add_(large.sum());
  await assert.rejects(derived.dataAsync(), { kind: "Memory", message: /out of memory/ });
  assert.throws(() => derived.add(1), { kind: "Memory" });
  assert.equal(await kept.add(1).itemAsync(7), 8);
  roomBelow = Infinity;
  assert.equal(
    await sp
      .ones([2 ** 20])
      .sum()
      .itemAsync(),
    2 ** 20,
  );

  // Blocks that are never written take no memory, only addresses.
  const { memory } = started().gpu;
  const blocks = Array.from({ length: 2 ** 32 / bufferLimit - 1 }, () =>
    memory.allocate(bufferLimit),
  );
  assert.throws(() => sp.zeros([bufferLimit / 4]), { kind: "Memory", message: /of at most 4 GiB/ });
  for (const block of blocks) memory.release(block);
});

test("a lost device is an error, the CPU goes on, and enable finds another", async () => {
  const x = sp.ones([5000]);
  await x.dataAsync();
  device.destroy();
  await assert.rejects(x.add(1).dataAsync(), { kind: "Runtime", message: /the GPU was lost/ });
  assert.throws(() => sp.ones([5000]), /the GPU was lost/);
  sp.setDevice("cpu");
  assert.equal(sp.ones([5000]).sum().item(), 5000);

  await open();
  sp.setDevice("gpu");
  assert.equal(await sp.ones([5000]).sum().itemAsync(), 5000);
  assert.throws(() => x.add(1), /the GPU was lost/);
});
