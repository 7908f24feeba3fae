import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import * as sp from "sampan";

const fixture = (name) =>
  readFileSync(new URL(`../python/models/${encodeURIComponent(name)}`, import.meta.url));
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

test("its stream has the bytes of its file", async () => {
  const [model, layer, specs] = [dense(), new sp.nn.Linear(700, 700), [{ shape: [null, 700] }]];
  const read = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
  assert.deepEqual(await read(model.saveStream()), model.save());
  assert.deepEqual(await read(sp.onnx.saveStream(layer, specs)), sp.onnx.save(layer, specs));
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

/** Serves these files until the test ends, with no length for a URL whose query is "chunked". */
async function hosting(t, files) {
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(request.url, "http://host");
    const file = files[decodeURIComponent(pathname)];
    if (!file) return response.writeHead(404).end();
    if (search !== "?chunked") response.setHeader("Content-Length", file.length);
    response.write(file);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("fetchModel loads ONNX, whether or not the server tells its length", async (t) => {
  const layer = new sp.nn.Linear(700, 700);
  const url = await hosting(t, { "/net": sp.onnx.save(layer, [{ shape: [null, 700] }]) });
  for (const query of ["", "?chunked"]) {
    const model = await sp.fetchModel(`${url}/net${query}`);
    assert.deepEqual(model.stateDict().weight.data(), layer.weight.data());
  }
});

test("fetchModel gets the files beside a model, and counts them all", async (t) => {
  const names = ["recurrent.json", "recurrent.pdiparams", "apart.onnx", "apart 数据#1"];
  const url = await hosting(
    t,
    Object.fromEntries(names.map((name) => [`/a/${name}`, fixture(name)])),
  );
  let last;
  const onProgress = (progress) => {
    last = progress;
  };
  const recurrent = await sp.fetchModel(`${url}/a/recurrent.json?v=1`, { onProgress });
  assert.deepEqual(recurrent.forward(sp.ones([5, 4], { dtype: "int64" }))[1].shape, [4, 5, 2]);
  const total = fixture(names[0]).length + fixture(names[1]).length;
  assert.deepEqual(last, { loaded: total, total });

  const fetched = await sp.fetchModel(`${url}/a/apart.onnx`);
  const given = sp.onnx.load(fixture(names[2]), {
    externalData: { [names[3]]: fixture(names[3]) },
  });
  for (const model of [fetched, given]) assert.deepEqual(model.forward(x, shift).toArray(), [[25]]);
});

test("fetchModel names what is wrong with a model, and leaves no tensor", async (t) => {
  const apart = fixture("apart.onnx");
  const leaving = Buffer.from(apart.toString("latin1").replaceAll("apart ", "../up/"), "latin1");
  const url = await hosting(t, {
    "/cut": apart.subarray(0, 99),
    "/apart": apart,
    "/leaving": leaving,
  });
  const before = sp.memory().tensors;
  await assert.rejects(sp.fetchModel(`${url}/cut`), /fetchModel: .*cut: the file is truncated/);
  await assert.rejects(sp.fetchModel(`${url}/apart`), /apart%20.*404/);
  await assert.rejects(sp.fetchModel(`${url}/leaving`), /not within the model's folder/);
  assert.ok(sp.memory().tensors <= before);
});
