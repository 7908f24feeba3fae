/** The kernels that treat each element alone. */
import { FIELDS, PREDICATES, RAISING } from "../../generated/functors.js";
import type { Gpu } from "../gpu.js";
import { type Computed, computedAs, type Uniforms } from "../shader.js";
import { count, type Element, reshaped, type View } from "../views.js";
import { each } from "./each.js";

/** One of the core's functors: its name, and where its fields lie. */
export interface Functor {
  name: string;
  heap: DataView;
  at: number;
}

/** The function for elements of `dtype` and its uniforms, unless only the CPU can compute it. */
export function instance(
  { name, heap, at }: Functor,
  dtype: Element,
): [string, Uniforms] | undefined {
  const whole = `${name}_${computedAs(dtype)}`;
  return whole in FIELDS ? [whole, FIELDS[whole](heap, at)] : undefined;
}

/** Casts as `cast_element` does in the core. */
export function cast(value: string, from: Computed, dtype: Element): string {
  const to = computedAs(dtype);
  if (from === to) return value;
  if (from === "i64") return `sitofp_i64_${to}(${value})`;
  if (to === "float") return `fptrunc_double_float(${value})`;
  if (dtype === "bool")
    return `Long(u32(!eq_${from}(${value}, ${from === "float" ? "0.0" : "Double()"})), 0u)`;
  const wide = from === "float" ? `fpext_float_double(${value})` : value;
  return to === "double" ? wide : `to_integer(${wide}, ${dtype === "int64" ? 64 : 32}u)`;
}

/** Wraps the body of a kernel that `commits`. On a CPU, the program would have stopped at a fault. */
const unlessRaised = (body: string) => `if (!is_raised()) { ${body} }`;

export function copy(gpu: Gpu, out: View, x: View, commits = false): boolean {
  const store = (value: string) => {
    const body = `store_out(out_at, ${cast(value, computedAs(x.dtype), out.dtype)});`;
    return commits ? unlessRaised(body) : body;
  };
  const { host, buffer } = x.block;
  if (host && !buffer && x.dtype === "float32" && count(x.shape) === 1) {
    // A fill, whose number needs no upload.
    const ints = { bits: new Int32Array(host.buffer)[x.offset] };
    each(gpu, out.shape, {
      reads: {},
      writes: { out },
      ints,
      commits,
      body: store("bitcast<f32>(u.bits)"),
    });
  } else {
    each(gpu, out.shape, { reads: { x }, writes: { out }, commits, body: store("x") });
  }
  return true;
}

export function unary(gpu: Gpu, functor: Functor, out: View, x: View): boolean {
  const [f, fields] = instance(functor, x.dtype) ?? [];
  if (f)
    each(gpu, out.shape, {
      ...fields,
      reads: { x },
      writes: { out },
      body: `store_out(out_at, ${f}(x));`,
    });
  return f !== undefined;
}

export function binary(
  gpu: Gpu,
  functor: Functor,
  alarm: number,
  out: View,
  x: View,
  y: View,
): boolean {
  const [f, fields] = instance(functor, x.dtype) ?? [];
  if (!f) return false;
  const value = PREDICATES.has(f)
    ? `Long(u32(${f}(x, y)), 0u)`
    : cast(`${f}(x, y)`, computedAs(x.dtype), out.dtype);
  each(gpu, out.shape, {
    ...fields,
    reads: { x, y },
    writes: { out },
    alarm: RAISING.has(f) ? alarm : 0,
    body: `store_out(out_at, ${value});`,
  });
  return true;
}

export function select(gpu: Gpu, out: View, condition: View, x: View, y: View): boolean {
  const body = "store_out(out_at, select(x, y, is_zero(condition)));";
  each(gpu, out.shape, { reads: { condition, x, y }, writes: { out }, body });
  return true;
}

export function expectWithin(gpu: Gpu, x: View, low: number, high: number, alarm: number): boolean {
  const type = computedAs(x.dtype);
  each(gpu, x.shape, {
    reads: { x },
    writes: {},
    doubles: { low, high },
    // The sign tells the core that the element is not an integer.
    alarm: type === "i64" ? alarm : -alarm,
    body: `let wide = ${cast("x", type, "float64")};
      if (!le_double(u.low, wide) || !le_double(wide, u.high)) { raise(${type === "i64" ? "x" : "wide"}); }`,
  });
  return true;
}

/** An optimizer's step, in place on `x` and its `state`. */
export function update(
  gpu: Gpu,
  functor: Functor,
  l2: number,
  x: View,
  g: View,
  state: View[],
): boolean {
  const [f, fields] = instance(functor, x.dtype) ?? [];
  if (!f) return false;
  const pieces = state.map((piece, i) => [`state${i}`, reshaped(piece, [count(x.shape)])] as const);
  const [flat, gradient] = [x, g].map((view) => reshaped(view, [count(x.shape)]));
  each(gpu, flat.shape, {
    ...fields,
    floats: { ...fields?.floats, l2 },
    reads: { g: gradient },
    writes: { x: flat, ...Object.fromEntries(pieces) },
    commits: true,
    body: unlessRaised(`
      var state: array<f32, 3>;
      ${pieces.map(([name], i) => `state[${i}] = load_${name}(i);`).join(" ")}
      store_x(i, ${f}(load_x(i), ${l2 === 0 ? "g" : "g + load_x(i) * u.l2"}, &state));
      ${pieces.map(([name], i) => `store_${name}(i, state[${i}]);`).join(" ")}`),
  });
  return true;
}

/** Numbers in [0, 1) by Philox2x32-10, from Salmon and others, "Parallel Random Numbers". */
export function uniform(gpu: Gpu, key: number, out: View): boolean {
  each(gpu, out.shape, {
    reads: {},
    writes: { out },
    ints: { key: key % 2 ** 32, stream: Math.floor(key / 2 ** 32) },
    body: `var counter = vec2u(u32(i), u32(u.stream));
      for (var round = 0u; round < 10u; round++) {
        let product = wide_product(0xd256d193u, counter.x);
        counter = vec2u(product.y ^ (u32(u.key) + round * 0x9e3779b9u) ^ counter.y, product.x);
      }
      store_out(out_at, f32(counter.x >> 8u) * 0x1p-24f);`,
  });
  return true;
}
