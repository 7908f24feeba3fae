/** Reductions and scans by the core's folds. */
import { FIELDS } from "../../generated/functors.js";
import type { Gpu } from "../gpu.js";
import { computedAs } from "../shader.js";
import { type Element, heads, lengthOf, strideOf, type View } from "../views.js";
import { each } from "./each.js";
import { fold } from "./fold.js";
import { cast } from "./map.js";

/** A scan's thread takes so many elements. */
const CHUNK = 32;

/** The dtype that holds whatever `dtype` is computed in. */
export function widened(dtype: Element): Element {
  return ({ float: "float32", double: "float64", i64: "int64" } as const)[computedAs(dtype)];
}

/** A fold's function and identity for `dtype`, unless only the CPU can compute it. */
export function folding(name: string, dtype: Element): { f: string; identity: string } | undefined {
  const type = computedAs(dtype);
  const f = `${name}_${type}`;
  return f in FIELDS ? { f, identity: `${name}_identity_${type}()` } : undefined;
}

export function reduce(gpu: Gpu, name: string, out: View, x: View): boolean {
  const type = computedAs(x.dtype);
  const dtype = out.dtype === "float64" && type !== "i64" ? out.dtype : widened(x.dtype);
  const how = folding(name, dtype);
  if (!how) return false;
  fold(
    gpu,
    x.shape,
    [...x.shape.keys()].filter((axis) => out.shape[axis] === 1),
    {
      reads: { x },
      writes: { out },
      dtype,
      identity: how.identity,
      term: cast("x", type, dtype),
      combine: `${how.f}(a, b)`,
      finish: `store_out(out_at, ${cast("total", computedAs(dtype), out.dtype)});`,
    },
  );
  return true;
}

/** Each chunk starts from the total of those before it, which a shorter scan finds. */
export function scan(gpu: Gpu, name: string, out: View, x: View): boolean {
  const how = folding(name, x.dtype);
  if (!how) return false;
  const length = lengthOf(x, -1);
  const chunks = Math.ceil(length / CHUNK);
  const shape = x.shape.with(-1, chunks);
  const ints = { length, chunks, x_step: strideOf(x, -1), out_step: strideOf(out, -1) };
  const pass = (first: string, step: string) => `
    let start = i % u.chunks * ${CHUNK};
    var total = load_x(x_at + start * u.x_step);
    ${first}
    for (var j = start; j < min(start + ${CHUNK}, u.length); j++) {
      if (j > start) { total = ${how.f}(total, load_x(x_at + j * u.x_step)); }
      ${step}
    }`;
  const store = "store_out(out_at + j * u.out_step, total);";
  const [reads, writes] = [{ x: heads(x, -1) }, { out: heads(out, -1) }];
  if (chunks === 1) {
    each(gpu, shape, { reads, writes, ints, body: pass("", store) });
    return true;
  }
  const [totals, before] = [0, 1].map(() => gpu.scratch(shape, widened(x.dtype)));
  each(gpu, shape, {
    reads,
    writes: { totals },
    ints,
    body: `${pass("", "")} store_totals(i, total);`,
  });
  scan(gpu, name, before, totals);
  const resume = `if (start > 0) { total = ${how.f}(load_before(i - 1), total); }`;
  each(gpu, shape, { reads: { ...reads, before }, writes, ints, body: pass(resume, store) });
  return true;
}
