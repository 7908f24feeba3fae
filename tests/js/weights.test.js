// Weights take their size once: streams, `fetchModel` and `lazyGuard`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as sp from "sampan";

/** Written by real Paddle, through the safetensors package. */
const theirs = readFileSync(
  new URL("../python/checkpoints/paddle/dtypes.safetensors", import.meta.url),
);
const contents = (state) => Object.entries(state).map(([key, x]) => [key, x.dtype, x.toArray()]);

/** It gives one buffer again and again, as a stream may. */
async function* inChunks(bytes, size) {
  const buffer = new Uint8Array(size);
  for (let at = 0; at < bytes.length; at += size) {
    const part = bytes.subarray(at, at + size);
    buffer.set(part);
    yield buffer.subarray(0, part.length);
  }
}

test("a stream gives the same tensors, however it is cut", async () => {
  const expected = contents(sp.deserialize(theirs));
  for (const stream of [inChunks(theirs, 1), inChunks(theirs, 50), new Blob([theirs]).stream()]) {
    assert.deepEqual(contents(await sp.deserializeStream(stream)), expected);
  }
});

test("a bad stream is refused by its cause, and leaves no tensor", async () => {
  const before = sp.memory().tensors;
  const refuses = (bytes, cause) => assert.rejects(sp.deserializeStream(inChunks(bytes, 9)), cause);
  await refuses(new Uint8Array(), /empty/);
  await refuses(theirs.subarray(0, 5), /only 5 bytes/);
  await refuses(theirs.subarray(0, 100), /truncated: its header/);
  await refuses(theirs.subarray(0, -1), /truncated: ".*" ends at/);
  await refuses(Buffer.concat([theirs, Buffer.of(0)]), /bytes follow/);
  await refuses(Buffer.from("<html>Not found</html>"), /HTML/);
  await assert.rejects(sp.deserializeStream(theirs), /ReadableStream.*got Uint8Array/);
  assert.ok(sp.memory().tensors <= before);
});

test("a stream of a large, strided tensor has its elements, and outlasts the scope", async () => {
  const stream = sp.scope(() => {
    const x = sp.toTensor(Float32Array.from({ length: 600_000 }, (_, i) => i));
    return sp.serializeStream({ x: x.reshape([2, -1]).t() }, { metadata: { epoch: "3" } });
  });
  const bytes = await new Response(stream).arrayBuffer();
  assert.deepEqual(sp.deserializeMetadata(bytes), { epoch: "3" });
  const elements = new Float32Array(bytes.slice(-2_400_000));
  assert.ok(elements.every((value, i) => value === (i >> 1) + 300_000 * (i % 2)));
});

test("a stream fails rather than mix two steps of training", async () => {
  const x = sp.ones([4]);
  const stream = sp.serializeStream({ x });
  x.zero_();
  await assert.rejects(new Response(stream).arrayBuffer(), /a tensor changed/);
});

test("fetchModel reports progress, and names the URL in a refusal", async (t) => {
  const server = createServer(({ url, headers }, response) => {
    if (url === "/zipped") response.setHeader("Content-Encoding", "gzip").end(gzipSync(theirs));
    else if (url === "/page") response.end("<!doctype html>");
    else if (headers.authorization === "key") response.end(theirs);
    else response.writeHead(401).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}`;
  for (const [path, total] of Object.entries({ plain: theirs.length, zipped: undefined })) {
    const seen = [];
    const options = { onProgress: (at) => seen.push(at), headers: { authorization: "key" } };
    const state = await sp.fetchModel(`${base}/${path}`, options);
    assert.deepEqual(contents(state), contents(sp.deserialize(theirs)));
    assert.deepEqual(seen.at(-1), { loaded: theirs.length, total });
  }
  await assert.rejects(sp.fetchModel(`${base}/plain`), /plain answered with the status 401/);
  await assert.rejects(sp.fetchModel(`${base}/page`), /fetchModel: http.*page: .*HTML/);
  await assert.rejects(sp.fetchModel(base, { signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
});

test("a lazy layer holds nothing, and computes only once it is loaded", () => {
  const { Conv1D, Embedding, GRU, Linear, LayerList } = sp.nn;
  const before = sp.memory().bytes;
  const large = sp.lazyGuard(
    () =>
      new LayerList(
        new Embedding(999, 999, { paddingIdx: 0 }),
        new Conv1D(999, 999, 3),
        new GRU(999, 999),
      ),
  );
  assert.ok(sp.memory().bytes - before <= 4 * 999);
  large.dispose();

  const layer = sp.lazyGuard(() => new Linear(2, 1));
  assert.throws(() => layer.forward(sp.ones([1, 2])), /has no values yet/);
  assert.throws(() => layer.weight.data(), /has no values yet/);
  assert.throws(() => sp.serialize(layer.stateDict()), /has no values yet/);
  const state = { weight: sp.toTensor([[2], [3]]), bias: sp.ones([1]) };
  layer.setStateDict(state);
  state.weight.zero_();
  assert.equal(layer.forward(sp.ones([1, 2])).item(), 6);
  assert.equal(new Linear(2, 1).forward(sp.zeros([1, 2])).item(), 0);
});

test("loading a stream into a lazy layer never holds its weights twice", async () => {
  const file = sp.scope(() => sp.serialize({ weight: sp.ones([2000, 1000]) }));
  const before = sp.memory().bytes;
  const layer = sp.lazyGuard(() => new sp.nn.Embedding(2000, 1000));
  const state = await sp.deserializeStream(inChunks(file, 1 << 16));
  layer.setStateDict(state);
  assert.ok(sp.memory().bytes - before <= 8_000_000);
  assert.equal(state.weight.sum().item(), 2_000_000);
});
