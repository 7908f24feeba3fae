/** Norms: a fold finds the moments in one pass, and a map applies them. */
import type { Gpu, Views } from "../gpu.js";
import { count, reshaped, type Sizes, type View } from "../views.js";
import { each } from "./each.js";
import { fold } from "./fold.js";

/** Joins the counts, means and sums of squared deviations of two samples, as Chan does. */
const JOINED = `fn joined(a: vec4f, b: vec4f) -> vec4f {
  let share = b.x / max(a.x + b.x, 1.0);
  let gap = b.y - a.y;
  return vec4f(a.x + b.x, a.y + gap * share, a.z + b.z + (gap * a.x) * (gap * share), 0.0);
}`;

const SUMS = { dtype: "vec4f", identity: "vec4f()", combine: "a + b" } as const;
const SCALE = "inverse_root(variance + u.epsilon)";

/** `finish` sees `first`, the mean less that, which keeps the digits of a row far from zero, and the variance. */
function moments(
  gpu: Gpu,
  x: View,
  axes: Sizes,
  epsilon: number,
  writes: Views,
  finish: string,
): void {
  const first = { ...x, shape: x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size)) };
  fold(gpu, x.shape, axes, {
    reads: { x, first },
    writes,
    floats: { epsilon },
    ...SUMS,
    functions: JOINED,
    term: "vec4f(1.0, x - first, 0.0 * x, 0.0)",
    combine: "joined(a, b)",
    finish: `let shift = total.y; let spread = fdiv_float(total.z, total.x); ${finish}`,
  });
}

export interface Normalization {
  /** One number for each channel of an input [batch, channels, elements]. */
  mean: View;
  variance: View;
  weight: View;
  epsilon: number;
  /** Whether the mean and the variance are those of the input, which `norm` then writes. */
  measures: boolean;
}

const byChannel = (x: View) => reshaped(x, [count(x.shape), 1]);

export function norm(gpu: Gpu, n: Normalization, y: View, x: View, shift: View): boolean {
  const [mean, variance, weight, bias] = [n.mean, n.variance, n.weight, shift].map(byChannel);
  if (n.measures) {
    const finish = "store_mean(i, first + shift); store_variance(i, spread);";
    moments(gpu, x, [0, 2], n.epsilon, { mean, variance }, finish);
  }
  each(gpu, x.shape, {
    reads: { x, mean, variance, weight, bias },
    writes: { y },
    floats: { epsilon: n.epsilon },
    body: `store_y(i, (x - mean) * (${SCALE} * weight) + bias);`,
  });
  return true;
}

export function normGradient(
  gpu: Gpu,
  n: Normalization,
  [dx, ...vectors]: View[],
  g: View,
  x: View,
): boolean {
  const [dweight, dbias, mean, weight] = [...vectors, n.mean, n.weight].map(byChannel);
  const reads = { x, g, mean, variance: byChannel(n.variance) };
  const floats = { epsilon: n.epsilon, share: 1 / (x.shape[0] * x.shape[2]) };
  fold(gpu, x.shape, [0, 2], {
    reads,
    writes: { dweight, dbias },
    floats,
    ...SUMS,
    term: "vec4f(g * (x - mean), g, 0.0, 0.0)",
    finish: `store_dweight(i, total.x * ${SCALE}); store_dbias(i, total.y);`,
  });
  const byMoments = n.measures ? "(dbias + (x - mean) * scale * dweight) * u.share" : "0.0";
  each(gpu, x.shape, {
    reads: { ...reads, weight, dweight, dbias },
    writes: { dx },
    floats,
    body: `let scale = ${SCALE}; store_dx(i, scale * weight * (g - ${byMoments}));`,
  });
  return true;
}

/** An input [rows, parts, elements], whose rows take turns with the parts of the weight. */
class Rows {
  readonly shape: Sizes;
  /** For each row: its first element, its mean less that, and the inverse of its deviation. */
  readonly row: View;

  constructor(gpu: Gpu, x: View, weight: View, epsilon: number) {
    const [rows, parts, elements] = x.shape;
    const turns = count(weight.shape) / parts;
    this.shape = [rows / turns, turns, parts, elements];
    this.row = gpu.scratch([rows / turns, turns, 1, 1], "vec4f");
    const finish = `store_row(i, vec4f(first, shift, inverse_root(spread + u.epsilon), 0.0));`;
    moments(gpu, this.whole(x), [2, 3], epsilon, { row: this.row }, finish);
  }

  whole(x: View): View {
    return reshaped(x, this.shape);
  }

  vector(x: View): View {
    return reshaped(x, [this.shape[1], this.shape[2], 1]);
  }
}

const UNIT = "(x - row.x - row.y) * row.z";

export function rowNorm(
  gpu: Gpu,
  epsilon: number,
  y: View,
  x: View,
  weight: View,
  bias: View,
): boolean {
  const rows = new Rows(gpu, x, weight, epsilon);
  each(gpu, rows.shape, {
    reads: {
      x: rows.whole(x),
      row: rows.row,
      weight: rows.vector(weight),
      bias: rows.vector(bias),
    },
    writes: { y: rows.whole(y) },
    body: `store_y(i, ${UNIT} * weight + bias);`,
  });
  return true;
}

export function rowNormGradient(
  gpu: Gpu,
  epsilon: number,
  [dx, dweight, dbias]: View[],
  g: View,
  x: View,
  weight: View,
): boolean {
  const rows = new Rows(gpu, x, weight, epsilon);
  const reads = { x: rows.whole(x), g: rows.whole(g), row: rows.row };
  const weighted = { ...reads, weight: rows.vector(weight) };
  const sums = gpu.scratch(rows.row.shape, "vec4f");
  const term = `vec4f(g * ${UNIT}, g, 0.0, 0.0)`;
  fold(gpu, rows.shape, [2, 3], {
    reads: weighted,
    writes: { sums },
    ...SUMS,
    term: `${term} * weight`,
    finish: "store_sums(i, total);",
  });
  each(gpu, rows.shape, {
    reads: { ...weighted, sums },
    writes: { dx: rows.whole(dx) },
    floats: { share: 1 / count(x.shape.slice(1)) },
    body: `store_dx(i, row.z * (g * weight - (sums.y + ${UNIT} * sums.x) * u.share));`,
  });
  fold(gpu, rows.shape, [0, 3], {
    reads,
    writes: { dweight: rows.vector(dweight), dbias: rows.vector(dbias) },
    ...SUMS,
    term,
    finish: "store_dweight(i, total.x); store_dbias(i, total.y);",
  });
  return true;
}
