/** The kernels that order the elements of each lane along an axis. */
import type { Gpu } from "../gpu.js";
import { computedAs } from "../shader.js";
import { count, type Element, lengthOf, type View } from "../views.js";
import { each } from "./each.js";
import { fold } from "./fold.js";

/** A pass of a sort merges so many runs. */
const WAYS = 8;

/** The element `x` as a `Long` that compares as it ranks. NaN ranks above every number. */
function keyOf(dtype: Element): string {
  const highest = "Long(0xffffffffu, 0x7fffffffu)";
  return {
    i64: "x",
    float: `select(long(rank_float(x)), ${highest}, is_nan(x))`,
    double: `select(rank_double(x), ${highest}, is_nan_double(x))`,
  }[computedAs(dtype)];
}

/** Each item has a key in x and y, and a position in z. */
const IS_BEFORE = `fn is_before(a: vec4u, b: vec4u) -> bool {
  let order = scmp_i64(a.xy, b.xy);
  return order < 0 || (order == 0 && a.z < b.z);
}`;

/** Where a thread's element stands in a dense shape: at `j` of the lane that starts at `head`. */
export const IN_LANE = "let j = i / u.step % u.length; let head = i - j * u.step;";

export function laneOf({ shape }: View, axis: number): { length: number; step: number } {
  return { length: shape[axis], step: count(shape.slice(axis + 1)) };
}

/**
 * Sorts dense items along an axis, by merging. Each finds its own place, by counting the items
 * before it in each of the runs.
 */
export function sorted(gpu: Gpu, given: View, axis: number): View {
  const lane = laneOf(given, axis);
  let [items, merged] = [given, gpu.scratch(given.shape, "vec4u")];
  for (let run = 1; run < lane.length; run *= WAYS) {
    each(gpu, items.shape, {
      reads: { items },
      writes: { merged },
      ints: { ...lane, run },
      functions: IS_BEFORE,
      body: `${IN_LANE}
        let first = j / u.run / ${WAYS} * ${WAYS} * u.run;
        var place = first;
        for (var way = 0; way < min(${WAYS}, (u.length - first - 1) / u.run + 1); way++) {
          let start = first + way * u.run;
          var low = 0;
          var high = min(u.run, u.length - start);
          while (low < high) {
            let middle = (low + high) / 2;
            if (is_before(load_items(head + (start + middle) * u.step), items)) { low = middle + 1; } else { high = middle; }
          }
          place += low;
        }
        store_merged(head + place * u.step, items);`,
    });
    [items, merged] = [merged, items];
  }
  return items;
}

export function argsort(gpu: Gpu, out: View, x: View, descending: boolean): boolean {
  const items = gpu.scratch(x.shape, "vec4u");
  each(gpu, x.shape, {
    reads: { x },
    writes: { items },
    ints: { length: lengthOf(x, -1), flip: -descending },
    body: `store_items(i, vec4u(${keyOf(x.dtype)} ^ long(u.flip), u32(i % u.length), 0u));`,
  });
  const order = sorted(gpu, items, x.shape.length - 1);
  each(gpu, out.shape, {
    reads: { order },
    writes: { out },
    body: "store_out(out_at, Long(order.z, 0u));",
  });
  return true;
}

export function argExtreme(gpu: Gpu, out: View, x: View, largest: boolean): boolean {
  const isNan = { i64: "false", float: "is_nan(x)", double: "is_nan_double(x)" }[
    computedAs(x.dtype)
  ];
  fold(gpu, x.shape, [x.shape.length - 1], {
    reads: { x },
    writes: { out },
    ints: { flip: -largest },
    dtype: "vec4u",
    functions: IS_BEFORE,
    identity: "vec4u(0xffffffffu, 0x7fffffffu, 0xffffffffu, 0u)",
    term: `vec4u(select(${keyOf(x.dtype)} ^ long(u.flip), Long(0u, 0x80000000u), ${isNan}), u32(k), 0u)`,
    combine: "select(b, a, is_before(a, b))",
    finish: "store_out(out_at, Long(total.z, 0u));",
  });
  return true;
}
