/** Gathers and scatters. Updates that meet are folded in their order, which atomics would not do. */
import type { Gpu } from "../gpu.js";
import { heads, strideOf, type View } from "../views.js";
import { each } from "./each.js";
import { folding, widened } from "./reduce.js";
import { IN_LANE, laneOf, sorted } from "./sort.js";

/** A thread folds at most so many updates. */
const MOST = 64;

export function gather(
  gpu: Gpu,
  out: View,
  x: View,
  index: View,
  axis: number,
  alarm: number,
): boolean {
  each(gpu, out.shape, {
    reads: { x: heads(x, axis), index },
    writes: { out },
    ints: { size: x.shape[axis], step: strideOf(x, axis) },
    alarm,
    body: "store_out(out_at, load_x(x_at + max(resolved(index, u.size), 0) * u.step));",
  });
  return true;
}

/** With no fold, the last update wins. */
export function scatter(
  gpu: Gpu,
  name: string | undefined,
  out: View,
  index: View,
  updates: View,
  axis: number,
  alarm: number,
): boolean {
  const f = name && folding(name, out.dtype)?.f;
  if (name && !f) return false;
  const join = (a: string, b: string) => (f ? `${f}(${a}, ${b})` : b);
  const length = updates.shape[axis];
  const steps = { out_step: strideOf(out, axis), updates_step: strideOf(updates, axis) };
  const apply = (value: string) =>
    `let at = out_at + place * u.out_step; store_out(at, ${join("load_out(at)", value)});`;

  if (length <= MOST) {
    // One thread takes all the updates of a lane, since no other lane's can meet them.
    each(gpu, updates.shape.with(axis, 1), {
      reads: { index: heads(index, axis), updates: heads(updates, axis) },
      writes: { out: heads(out, axis) },
      ints: { ...steps, length, size: out.shape[axis], index_step: strideOf(index, axis) },
      alarm,
      body: `for (var j = 0; j < u.length; j++) {
        let place = resolved(load_index(index_at + j * u.index_step), u.size);
        if (place >= 0) { ${apply("load_updates(updates_at + j * u.updates_step)")} }
      }`,
    });
    return true;
  }

  // The updates of each place stand together once they are sorted, and are folded as a tree.
  const runs = runsOf(gpu, index, updates, axis, out.shape[axis], alarm);
  const totals = gpu.scratch(updates.shape, widened(out.dtype));
  for (let span = 1; span < length; span *= MOST) {
    const term = (t: string) =>
      span === 1
        ? `load_updates(updates_at + i32(load_runs(runs_at + ${t} * u.runs_step).y) * u.updates_step)`
        : `load_totals(i + ${t} * u.span * u.step)`;
    each(gpu, updates.shape, {
      reads: { runs, updates: heads(updates, axis) },
      writes: { out: heads(out, axis), totals },
      ints: { ...steps, span, step: strideOf(totals, axis), runs_step: strideOf(runs, axis) },
      body: `let place = i32(runs.x);
        let before = i32(runs.z);
        let terms = (i32(runs.w) - 1) / u.span + 1;
        let is_done = u.span > 1 && before == 0 && terms == 1;
        if (place < 0 || is_done || before % u.span != 0 || before / u.span % ${MOST} != 0) { return; }
        var total = ${term("0")};
        for (var t = 1; t < min(terms, ${MOST}); t++) { total = ${join("total", term("t"))}; }
        if (before == 0 && terms <= ${MOST}) { ${apply("total")} } else { store_totals(i, total); }`,
    });
  }
  return true;
}

/**
 * The updates of each lane in the order of their places. Each has its place, its own position, how
 * many of its run come before it, and how many are left. Lanes with one index are sorted once.
 */
function runsOf(
  gpu: Gpu,
  index: View,
  updates: View,
  axis: number,
  size: number,
  alarm: number,
): View {
  const shape = updates.shape.map((along, i) =>
    i === axis || strideOf(index, i) !== 0 ? along : 1,
  );
  const [items, runs] = [0, 1].map(() => gpu.scratch(shape, "vec4u"));
  const lane = laneOf(items, axis);
  each(gpu, shape, {
    reads: { index },
    writes: { items },
    ints: { ...lane, size },
    alarm,
    body: `${IN_LANE} store_items(i, vec4u(u32(resolved(index, u.size)), 0u, u32(j), 0u));`,
  });
  each(gpu, shape, {
    reads: { order: sorted(gpu, items, axis) },
    writes: { runs },
    ints: lane,
    functions: `fn first_from(head: i32, place: u32) -> i32 {
      var low = 0;
      var high = u.length;
      while (low < high) {
        let middle = (low + high) / 2;
        if (load_order(head + middle * u.step).x < place) { low = middle + 1; } else { high = middle; }
      }
      return low;
    }`,
    body: `${IN_LANE}
      store_runs(i, vec4u(order.xz, u32(j - first_from(head, order.x)), u32(first_from(head, order.x + 1u) - j)));`,
  });
  return runs;
}
