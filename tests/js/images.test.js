import assert from "node:assert/strict";
import { test } from "node:test";
import * as sp from "sampan";

const image = { width: 2, height: 1, data: Uint8ClampedArray.of(255, 0, 51, 255, 0, 102, 0, 7) };
const bytes = (tensor, options) => [...sp.toImageData(tensor, options).data];

test("an image comes in with the channels, the order and the dtype that are asked for", () => {
  const [fifth, twoFifths] = [0.2, 0.4].map(Math.fround);
  assert.deepEqual(sp.fromImageData(image).toArray(), [[[1, 0]], [[0, twoFifths]], [[fifth, 0]]]);
  const raw = sp.fromImageData(image, { channels: 4, dataFormat: "HWC", dtype: "uint8" });
  assert.deepEqual([raw.shape, [...raw.data()]], [[1, 2, 4], [...image.data]]);
  // 0.299 × 255 + 0.114 × 51, and 0.587 × 102.
  assert.deepEqual(sp.fromImageData(image, { channels: 1, dtype: "uint8" }).toArray(), [
    [[82, 60]],
  ]);
});

test("every level survives the way there and back", () => {
  const all = { width: 16, height: 4, data: Uint8ClampedArray.from({ length: 256 }, (_, i) => i) };
  const before = sp.memory();
  for (const dataFormat of ["CHW", "HWC"]) {
    for (const dtype of ["float32", "uint8"]) {
      const tensor = sp.fromImageData(all, { channels: 4, dataFormat, dtype });
      assert.deepEqual(sp.toImageData(tensor, { dataFormat }), all);
      tensor.dispose();
    }
  }
  assert.deepEqual(sp.memory(), before);
});

test("grey fills three channels, and what is out of range is clipped", () => {
  const grey = (...levels) => levels.flatMap((level) => [level, level, level, 255]);
  assert.deepEqual(bytes(sp.toTensor([[-1, 0.2, 9, Number.NaN]])), grey(0, 51, 255, 0));
  assert.deepEqual(bytes(sp.toTensor([[[1n], [300n]]])), grey(1, 255));
  assert.deepEqual(bytes(sp.toTensor([[true, false]])), grey(255, 0));
});

test("what is no image is refused", () => {
  for (const [action, message] of [
    [() => sp.fromImageData({ ...image, width: 3 }), /4 bytes for each pixel/],
    [() => sp.fromImageData(null), /give an ImageData/],
    [() => sp.fromImageData(image, { channels: 2 }), /1, 3 or 4/],
    [() => sp.fromImageData(image, { dtype: "int8" }), /dtype must be/],
    [() => sp.fromImageData(image, { dataFormat: "NCHW" }), /dataFormat must be/],
    [() => sp.toImageData(sp.ones([5, 5, 3])), /\[C, H, W\].*got \[5, 5, 3\]/],
    [() => sp.toImageData(sp.ones([3])), /got \[3\]/],
    [() => sp.toImageData(sp.ones([0, 3])), /got \[0, 3\]/],
    [() => sp.toImageData([[1]]), /give a tensor/],
  ]) {
    assert.throws(action, { name: "SampanError", message });
  }
});
