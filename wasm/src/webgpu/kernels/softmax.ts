import type { Arguments, Gpu } from "../gpu.js";
import type { View } from "../views.js";
import { each } from "./each.js";
import { fold } from "./fold.js";

/** A total is the largest score so far, and the sum of the exponentials relative to it. */
const JOINED = `fn joined(a: vec4f, b: vec4f) -> vec4f {
  let is_first = !lt_float(a.x, b.x);
  let high = select(b, a, is_first);
  let low = select(a, b, is_first);
  return vec4f(high.x, high.y + low.y * select(exp_float(low.x - high.x), 1.0, eq_float(a.x, b.x)), 0.0, 0.0);
}`;

/** Where the scores come from. `score` sees what is read, the row `i` and the column `k`. */
export interface Scores extends Omit<Arguments, "writes"> {
  score: string;
}

/** Along the last axis of the dense `y`, which may also be read. One pass finds both the peak and the sum. */
export function softmax(gpu: Gpu, y: View, scores: Scores, logarithm = false): boolean {
  const row = gpu.scratch(y.shape.with(-1, 1), "vec4f");
  fold(gpu, y.shape, [y.shape.length - 1], {
    ...scores,
    writes: { row },
    dtype: "vec4f",
    functions: JOINED,
    identity: "vec4f(fneg_float(infinity()), 0.0, 0.0, 0.0)",
    term: `vec4f(${scores.score}, 1.0, 0.0, 0.0)`,
    combine: "joined(a, b)",
    finish: `let sum = select(nan(), total.y, is_finite(total.x));
      store_row(i, vec4f(total.x, ${logarithm ? "log_float(sum)" : "fdiv_float(1.0, sum)"}, 0.0, 0.0));`,
  });
  each(gpu, y.shape, {
    ...scores,
    reads: { ...scores.reads, row },
    writes: { y },
    ints: { ...scores.ints, width: y.shape.at(-1) as number },
    body: `let k = y_at % u.width;
      { let i = y_at / u.width;
        let shifted = ${scores.score} - row.x;
        store_y(y_at, ${logarithm ? "shifted - row.y" : "exp_float(shifted) * row.y"}); }`,
  });
  return true;
}
