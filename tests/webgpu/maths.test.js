// The shaders' own maths against JavaScript's, which computes in float64.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "sampan/load";
import { enable, statistics } from "sampan/webgpu";
import { BINARY, FIELDS, UNARY } from "../../dist/wasm/src/generated/functors.js";
import { assertNear } from "./near.js";

const sp = await load();
await enable();
sp.setDevice("gpu");

const EDGES = [0, 1, 2, 3, 0.5, 1.5, 2.5, 10, 1000, 88.7, 89.4, 1e-30, 1e30, 3e38, Infinity, NaN];
const signed = (numbers) => numbers.flatMap((x) => [x, -x]);
const spread = (count, at) => Array.from({ length: count }, (_, i) => at(i / count));
const MANY = Float32Array.from(
  signed([...EDGES, ...spread(3000, (t) => 12 * t), ...spread(3000, (t) => 10 ** (72 * t - 36))]),
);
const FEW = Float32Array.from(signed([...EDGES, ...spread(60, (t) => 10 ** (8 * t - 4))]));
/** Below this a GPU may flush a result to zero. */
const LEAST_NORMAL = 2 ** -126;

/** The elements, which the GPU must have computed with no other read. */
function computed(compute) {
  const before = statistics();
  const result = sp.scope(() => compute().data());
  assert.equal(statistics().reads, before.reads + 1);
  return result;
}

test("functions of one float32 are within four units in the last place, and keep NaN, infinity and -0", () => {
  const names =
    "sqrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh";
  for (const name of `${names} floor ceil trunc`.split(" ")) {
    const got = computed(() => sp[name](sp.toTensor(MANY)));
    const wanted = MANY.map(Math[name]);
    assertNear(got, wanted, 2 ** -21, 2 ** 21 * LEAST_NORMAL, (i) => `${name}(${MANY[i]})`);
    assert.deepEqual(
      got.slice(0, 2).filter((x) => x === 0),
      wanted.slice(0, 2).filter((x) => x === 0),
      name,
    );
  }
});

test("a square root is exact", () => {
  assert.deepEqual(
    computed(() => sp.toTensor(MANY).abs().sqrt()),
    MANY.map((x) => Math.sqrt(Math.abs(x))),
  );
});

test("erf agrees with the CPU's in float64", () => {
  const wanted = sp.toTensor(MANY).to("cpu").astype("float64").erf().data();
  assertNear(
    computed(() => sp.toTensor(MANY).erf()),
    wanted,
    2 ** -21,
    1e-30,
    (i) => `erf(${MANY[i]})`,
  );
});

test("functions of two float32 keep their edges, and a quotient is exact", () => {
  // JavaScript alone has NaN for these powers of 1.
  const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);
  const cases = [
    ["divide", (x, y) => x / y, 0],
    ["pow", pow, 2 ** -23],
    ["atan2", Math.atan2, 2 ** -21],
    ["hypot", Math.hypot, 2 ** -22],
  ];
  for (const [name, f, tolerance] of cases) {
    const pairs = [...FEW].flatMap((x) => [...FEW].map((y) => [x, y]));
    const got = computed(() => sp[name](sp.toTensor(FEW).unsqueeze(1), sp.toTensor(FEW)));
    const flushed = (x) => (Math.abs(x) < LEAST_NORMAL ? 0 : x);
    const wanted = Float32Array.from(pairs, (pair) => f(...pair));
    assertNear(got.map(flushed), wanted.map(flushed), tolerance, 0, (i) => `${name}(${pairs[i]})`);
  }
});

test("whole powers and logarithms are exact", () => {
  const exponents = spread(200, (t) => Math.floor(11 * t));
  const powers = exponents.map((n) => 10 ** n);
  assert.deepEqual([...computed(() => sp.full([200], 10).pow(sp.toTensor(exponents)))], powers);
  assert.deepEqual([...computed(() => sp.toTensor(powers).log10())], exponents);
});

/** The numbers in a tensor of which only the GPU has the bytes. */
function onGpu(array) {
  const bytes = sp.toTensor(new Uint8Array(array.buffer)).clone();
  return bytes.viewDtype(array instanceof Float64Array ? "float64" : "int64");
}

test("float64 arithmetic is exact", () => {
  const edges = [
    ...EDGES,
    5e-324,
    1e-310,
    2 ** -1022,
    1e-200,
    1e200,
    Number.MAX_VALUE,
    1 + 2 ** -52,
    2 ** -53,
  ];
  const numbers = Float64Array.from(
    signed([...edges, ...spread(80, (t) => Math.exp(40 * Math.sin(99 * t)))]),
  );
  const cases = {
    add: (x, y) => x + y,
    subtract: (x, y) => x - y,
    multiply: (x, y) => x * y,
    divide: (x, y) => x / y,
  };
  for (const [name, f] of Object.entries(cases)) {
    const got = computed(() => sp[name](onGpu(numbers).unsqueeze(1), onGpu(numbers)));
    assert.deepEqual(
      [...got],
      [...numbers].flatMap((x) => [...numbers].map((y) => f(x, y))),
      name,
    );
  }
  assert.deepEqual(
    [...computed(() => onGpu(numbers).astype("float32"))],
    [...numbers].map(Math.fround),
  );
});

test("a number beyond float32 keeps its value beside a float32 tensor", () => {
  const x = Float32Array.from(spread(50, (t) => 1e-30 * (1 + t)));
  assert.deepEqual(
    computed(() => sp.toTensor(x).clone().multiply(1e50)),
    x.map((number) => number * 1e50),
  );
});

test("int64 has all its 64 bits", () => {
  const sizes = [
    1n,
    3n,
    2n ** 31n,
    2n ** 32n + 5n,
    10n ** 18n,
    2n ** 63n - 1n,
    123456789012345n,
    77n,
    65537n,
  ];
  const numbers = BigInt64Array.from(signed(sizes));
  const floored = (x, y) => x / y - BigInt(x % y !== 0n && x < 0n !== y < 0n);
  const cases = {
    add: (x, y) => x + y,
    multiply: (x, y) => x * y,
    floorDivide: floored,
    remainder: (x, y) => x - floored(x, y) * y,
  };
  for (const [name, f] of Object.entries(cases)) {
    const got = computed(() => sp[name](onGpu(numbers).unsqueeze(1), onGpu(numbers)));
    assert.deepEqual(
      got,
      BigInt64Array.from([...numbers].flatMap((x) => [...numbers].map((y) => f(x, y)))),
      name,
    );
  }
  assert.deepEqual([...computed(() => onGpu(numbers).astype("float64"))], [...numbers].map(Number));
});

test("softmax and the norms meet NaN and infinity as the CPU does", () => {
  const rows = [NaN, Infinity, -Infinity, 1e30].flatMap((edge) => [
    [edge, 1, 2, 3],
    [1, 2, 3, edge],
    Array(4).fill(edge),
  ]);
  const F = sp.nn.functional;
  const columns = (x) => F.batchNorm(x.t(), sp.zeros([12]), sp.ones([12]), { training: true });
  for (const f of [
    F.softmax,
    F.logSoftmax,
    (x) => F.layerNorm(x.clip({ max: 1e10 }), [4]),
    (x) => columns(x.clip({ max: 1e10 })),
    (x) => x.max({ axis: 1 }),
  ]) {
    const x = sp.toTensor(rows);
    assertNear(f(x).data(), f(x.to("cpu")).data(), 1e-6, 1, (i) => `${f} at ${i}`);
  }
});

test("quantized products give those of the dequantized weights, in tiles and as reductions", () => {
  const F = sp.nn.functional;
  for (const bits of [8, 4]) {
    const [weight, scales] = F.quantizeWeight(sp.randn([640, 70]), { bits });
    const wide = F.dequantizeWeight(weight.to("cpu"), scales.to("cpu")).astype("float64");
    for (const x of [sp.randn([1, 640]), sp.randn([67, 640])]) {
      const wanted = x.to("cpu").astype("float64").matmul(wide).data();
      assertNear(
        computed(() => F.quantizedLinear(x, weight, scales)),
        wanted,
        1e-6,
        100,
      );
    }
  }
});

test("a large dropout draws on the GPU, evenly, and repeats under a seed", () => {
  const draw = () =>
    computed(() => sp.nn.functional.dropout(sp.ones([400, 500]), { p: 0.25 }).sign());
  sp.seed(5);
  const [first, second] = [draw(), draw()];
  sp.seed(5);
  assert.deepEqual(draw(), first);
  const share = (of) => first.reduce((sum, _, i) => sum + of(i), 0) / first.length;
  // Five standard errors.
  assertNear(
    [
      share((i) => first[i]),
      share((i) => first[i] * second[i]),
      share((i) => first[i] * first.at(i - 1)),
    ],
    [0.75, 0.5625, 0.5625],
    0.007,
    1,
  );
});

test("the manual names the functors that have no shader", () => {
  const lacking = [...UNARY, ...BINARY].filter(
    (name) => name && !(`${name}_float` in FIELDS || `${name}_i64` in FIELDS),
  );
  const ops = {
    LogGamma: "lgamma",
    ErfInv: "erfinv",
    Polygamma: "polygamma",
    Bessel: "i0",
    ScaledBessel: "i0e",
    IncompleteGamma: "gammainc",
  };
  assert.deepEqual(lacking, Object.keys(ops));
  const manual = readFileSync(new URL("../../docs/webgpu.md", import.meta.url), "utf8");
  for (const op of Object.values(ops)) assert.ok(manual.includes(`\`${op}\``), op);
});
