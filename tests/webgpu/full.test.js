// A thread that can block hears of a full GPU at once, and loses nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as sp from "sampan";
import { connectByWorker } from "../../dist/wasm/src/webgpu/connection.js";
import { attach } from "../../dist/wasm/src/webgpu/start.js";

const MIB = 2 ** 20;

/** The real connection, to a device that has only so many bytes for large buffers. */
async function withRoom(room) {
  const connection = await connectByWorker();
  const [readNow, sizes] = [connection.readNow.bind(connection), new Map()];
  connection.readNow = (batch) => {
    for (const id of batch.destroyed) sizes.delete(id);
    if (batch.isTrial) {
      sizes.set(...batch.created[0]);
      if ([...sizes.values()].reduce((a, b) => a + b) > room)
        return { kind: "memory", message: "", batch: 0 };
    }
    return readNow(batch);
  };
  return connection;
}

test("idle buffers make room, and an op that finds none throws and spoils nothing", async () => {
  attach(await withRoom(20 * MIB));
  sp.setDevice("gpu");
  const weights = sp.toTensor(new Float32Array(MIB).fill(2));
  weights.add_(1);
  for (const size of [2, 3, 2.5])
    assert.equal(
      sp.scope(() =>
        sp
          .ones([size * MIB])
          .sum()
          .item(),
      ),
      size * MIB,
    );
  weights.add_(1);
  assert.throws(() => sp.ones([5 * MIB]), {
    kind: "Memory",
    message: /out of memory: 20971520 bytes are needed/,
  });
  assert.equal(weights.sum().item(), 4 * MIB);
});
