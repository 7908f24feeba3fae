/**
 * Attention, as products around a softmax that scales and masks as it reads. The scores last only
 * as long as the kernel does, and the gradient computes them again.
 */
import type { Gpu } from "../gpu.js";
import { narrowed, transposed, type View } from "../views.js";
import { each } from "./each.js";
import { fold } from "./fold.js";
import { gemm } from "./gemm.js";
import { softmax } from "./softmax.js";

/** The views are [batch, heads, steps, size]. */
export interface Attention {
  query: View;
  key: View;
  value: View;
  bias?: View;
  scale: number;
  /** Unless it is negative, query i sees only the keys up to this plus i. */
  firstQuery: number;
}

/** The scores that are held at once, unless those of a single head are more. */
const MOST_SCORES = 2 ** 24;

type Part = (x: View) => View;

/** Calls `work` for parts of the batch and of the heads, with their weights. */
function inParts(gpu: Gpu, a: Attention, work: (part: Part, weights: View) => void): boolean {
  const [batch, heads, queries] = a.query.shape;
  const keys = a.key.shape[2];
  if (a.key.shape[1] !== heads) return false;
  const atOnce = Math.max(Math.floor(MOST_SCORES / (queries * keys)), 1);
  const [batchStep, headStep] = [Math.max(Math.floor(atOnce / heads), 1), Math.min(atOnce, heads)];
  for (let first = 0; first < batch; first += batchStep) {
    for (let head = 0; head < heads; head += headStep) {
      const sizes = [Math.min(batchStep, batch - first), Math.min(headStep, heads - head)];
      const part: Part = (x) => narrowed(narrowed(x, 0, first, sizes[0]), 1, head, sizes[1]);
      const weights = gpu.scratch([...sizes, queries, keys], "float32");
      gemm(gpu, weights, part(a.query), transposed(part(a.key)));
      const shown = a.bias ? "x * u.scale + bias" : "x * u.scale";
      softmax(gpu, weights, {
        reads: a.bias ? { x: weights, bias: part(a.bias) } : { x: weights },
        floats: { scale: a.scale },
        ints: { queries, first_query: a.firstQuery < 0 ? keys : a.firstQuery },
        score: `select(fneg_float(infinity()), ${shown}, k <= u.first_query + i % u.queries)`,
      });
      work(part, weights);
      gpu.releaseScratch();
    }
  }
  return true;
}

export function attention(gpu: Gpu, a: Attention, out: View): boolean {
  return inParts(gpu, a, (part, weights) => gemm(gpu, part(out), weights, part(a.value)));
}

export function attentionGradient(
  gpu: Gpu,
  a: Attention,
  g: View,
  [dquery, dkey, dvalue]: View[],
): boolean {
  return inParts(gpu, a, (part, weights) => {
    const { shape } = weights;
    const [d, mean] = [gpu.scratch(shape, "float32"), gpu.scratch(shape.with(-1, 1), "float32")];
    gemm(gpu, part(dvalue), transposed(weights), part(g));
    gemm(gpu, d, part(g), transposed(part(a.value)));
    fold(gpu, shape, [3], {
      reads: { d, weights },
      writes: { mean },
      dtype: "float32",
      identity: "0.0",
      term: "d * weights",
      combine: "a + b",
      finish: "store_mean(i, total);",
    });
    each(gpu, shape, {
      reads: { weights, mean },
      writes: { d },
      floats: { scale: a.scale },
      body: "store_d(i, weights * (load_d(i) - mean) * u.scale);",
    });
    gemm(gpu, part(dquery), d, part(a.key));
    gemm(gpu, part(dkey), transposed(d), part(a.query));
  });
}
