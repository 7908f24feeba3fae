import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as sp from "sampan";

test("numbers are float32, BigInts int64, and typed arrays keep their type", () => {
  assert.equal(sp.toTensor([1, 2]).dtype, "float32");
  assert.equal(sp.arange(3).dtype, "float32");
  assert.equal(sp.toTensor([1n]).dtype, "int64");
  assert.equal(sp.toTensor([true]).dtype, "bool");
  for (const Type of [Uint8Array, Int8Array, Int16Array, Int32Array, Float32Array, Float64Array]) {
    const part = Type.of(9, 1, 2, 3, 4).subarray(1);
    assert.deepEqual(
      sp
        .toTensor(part, { shape: [2, 2] })
        .t()
        .data(),
      Type.of(1, 3, 2, 4),
    );
  }
  assert.equal(sp.toTensor([Int16Array.of(1), Int16Array.of(2)]).dtype, "int16");
});

test("unsigned arrays are widened, and rows keep their type at any depth", () => {
  const through = (data) => sp.toTensor(data).data();
  assert.deepEqual(through(Uint16Array.of(1, 65_535)), Int32Array.of(1, 65_535));
  const large = Uint32Array.of(9, 1, 2 ** 32 - 1).subarray(1);
  assert.deepEqual(through(large), BigInt64Array.of(1n, 2n ** 32n - 1n));
  assert.deepEqual(through([[large]]), BigInt64Array.of(1n, 2n ** 32n - 1n));
  assert.deepEqual(through(BigUint64Array.of(2n ** 63n - 1n)), BigInt64Array.of(2n ** 63n - 1n));
  assert.deepEqual(
    through([[Float64Array.of(0.1)], [Float64Array.of(0.2)]]),
    Float64Array.of(0.1, 0.2),
  );
});

test("a tensor of one element is a number to operators, and any other is refused", () => {
  const [one, many] = [sp.toTensor(1), sp.toTensor([1, 2])];
  assert.deepEqual([one > 0.5, one + 1, Math.max(one, 0), `${one}`], [true, 2, 1, one.toString()]);
  assert.deepEqual([many.argmax().toNumber(), many.greaterThan(1).toNumber(1)], [1, 1]);
  for (const use of [() => many > 0.5, () => many + 1, () => Number(many)]) {
    assert.throws(use, /shape \[2\] is not a number; use a method/);
  }
  assert.throws(() => sp.toTensor(2n ** 53n + 1n).toNumber(), /too large for a number/);
  assert.throws(() => sp.toTensor({ re: 1, im: 1 }) * 2, /complex; use item/);
});

test("JSON gets the elements, and nothing gets a bare handle", () => {
  const state = { a: sp.toTensor([[0.5]]), b: sp.toTensor([3n]), c: sp.toTensor(true) };
  assert.equal(JSON.stringify(state), '{"a":[[0.5]],"b":[3],"c":true}');
  assert.throws(() => JSON.stringify(sp.toTensor([Number.NaN])), /no NaN.*sp\.serialize/);
  assert.throws(() => JSON.stringify(sp.toTensor([2n ** 60n])), /too large/);
  assert.throws(() => structuredClone(state), /data\(\), or use sp\.serialize/);
});

test("a whole number adapts to an integer tensor, and a fraction promotes it", () => {
  const x = sp.toTensor([1, 2], { dtype: "int32" });
  assert.deepEqual(x.multiply(2).data(), Int32Array.of(2, 4));
  assert.deepEqual(x.multiply(0.5).data(), Float32Array.of(0.5, 1));
  assert.deepEqual(sp.toTensor([1, 2 ** 40 + 1], { dtype: "int64" }).toArray(), [
    1n,
    2n ** 40n + 1n,
  ]);
});

test("every kind of element comes back as it went in", () => {
  for (const data of [
    [[-(2n ** 63n), 2n ** 63n - 1n]],
    [true, false],
    [{ re: 1, im: -2 }],
    -0,
    [[]],
  ]) {
    assert.deepEqual(sp.toTensor(data).toArray(), data);
  }
  assert.equal(sp.toTensor(5n).item(), 5n);
  assert.equal(sp.toTensor([[1, 2]], { dtype: "float16" }).item(0, 1), 2);
});

test("data is a copy, which outlives growth of the heap", () => {
  const x = sp.toTensor([1, 2]);
  const data = x.data();
  data[0] = 7;
  sp.zeros([1 << 25]).dispose();
  assert.deepEqual(
    [[...data], x.toArray()],
    [
      [7, 2],
      [1, 2],
    ],
  );
});

test("long nested arrays and short ones alternate", () => {
  const long = Array.from({ length: 50_000 }, (_, i) => [i]);
  assert.equal(sp.toTensor(long, { dtype: "float64" }).sum().item(), (49_999 * 50_000) / 2);
  assert.equal(sp.toTensor([3]).item(), 3);
});

test("ops are functions and methods, with options in camelCase", () => {
  const x = sp.arange(1, 7).reshape([2, 3]);
  assert.deepEqual(sp.sum(x, { axis: 1, keepdim: true }).toArray(), [[6], [15]]);
  assert.deepEqual(x.matmul(x, { transposeY: true }).toArray(), [
    [14, 32],
    [32, 77],
  ]);
  assert.equal(x.add_(1), x);
  assert.deepEqual([x.item(0), x.shape, x.ndim, x.size], [2, [2, 3], 2, 6]);
});

test("indexing reads and writes", () => {
  const x = sp.arange(6).reshape([2, 3]);
  assert.deepEqual(x.index("1:, ::-1").toArray(), [[5, 4, 3]]);
  assert.deepEqual(x.index(":", [2, 0]).toArray(), [
    [2, 0],
    [5, 3],
  ]);
  x.set(x.greaterThan(3), -1).set([0, "1:"], [8, 9]);
  assert.deepEqual(x.toArray(), [
    [0, 8, 9],
    [3, -1, -1],
  ]);
});

test("tensors print as in Paddle, in either dialect", (t) => {
  t.after(() => sp.setDialect(3));
  const text = (shape, data) =>
    `Tensor(shape=${shape}, dtype=float32, place=Place(cpu), stop_gradient=True,\n       ${data})`;
  assert.equal(inspect(sp.toTensor([1, 2]).sum()), text("[]", "3."));
  sp.setDialect(2);
  assert.equal(String(sp.toTensor([1, 2]).mean()), text("[1]", "[1.50000000]"));
});

test("a seed gives Paddle's numbers", () => {
  sp.seed(2023);
  assert.deepEqual(
    sp.rand([4]).data(),
    Float32Array.of(0.86583614, 0.5201472, 0.25960937, 0.90525323),
  );
});

test("bad input throws an Error that names the cause", () => {
  const x = sp.ones([2, 3]);
  const loop = [];
  loop.push(loop);
  for (const [run, kind, message] of [
    [
      () => x.matmul(sp.ones([4, 5])),
      "Value",
      /^matmul: inner sizes must agree, got \[2, 3\] and \[4, 5\]$/,
    ],
    [() => x.sum({ axes: 0 }), "Argument", /no option "axes"/],
    [() => x.sum({ axis: 0.5 }), "Argument", /axis must be an integer/],
    [() => x.exp(1), "Argument", /too many arguments/],
    [() => x.add(new Date()), "Argument", /cannot take \[object Date\]/],
    [() => x.index(2), "Index", /out of range/],
    [() => sp.toTensor([[1], [2, 3]]), "Value", /ragged/],
    [() => sp.toTensor([1], { dtype: "float" }), "Type", /no dtype "float"/],
    [() => sp.toTensor([1], { type: "int8" }), "Argument", /no option "type"/],
    [() => sp.toTensor([1, 2], { shape: [3] }), "Value", /do not fill/],
    [() => sp.toTensor(new DataView(new ArrayBuffer(1))), "Type", /DataView/],
    [() => sp.toTensor(BigUint64Array.of(1n, 2n ** 63n)), "Value", /9223372036854775808 does not/],
    [() => sp.toTensor(2n ** 63n), "Value", /int64/],
    [() => sp.toTensor(loop), "Value", /nested too deeply/],
    [() => sp.zeros([2 ** 31]), "Memory", /out of memory.*scope/],
  ]) {
    assert.throws(run, (error) => error instanceof sp.SampanError && error.kind === kind);
    assert.throws(run, { message });
  }
  assert.equal(x.sum().item(), 6);
});

test("the core loads once", async () => {
  const { load } = await import("sampan/load");
  assert.equal((await load()).Tensor, sp.Tensor);
  await assert.rejects(load({ url: "elsewhere.wasm" }), /already loaded/);
});
