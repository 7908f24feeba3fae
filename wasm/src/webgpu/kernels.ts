/** The kernels, by the names and in the forms in which wasm/webgpu/backend.cpp asks for them. */
import { BINARY, FOLDS, UNARY, UPDATES } from "../generated/functors.js";
import type { Gpu } from "./gpu.js";
import { type Attention, attention, attentionGradient } from "./kernels/attention.js";
import { conv, PARTS } from "./kernels/conv.js";
import { gather, scatter } from "./kernels/gather.js";
import { gemm } from "./kernels/gemm.js";
import { binary, copy, expectWithin, select, unary, uniform, update } from "./kernels/map.js";
import { norm, normGradient, rowNorm, rowNormGradient } from "./kernels/norm.js";
import { maxPool, maxPoolGradient, sumPool } from "./kernels/pool.js";
import { integerGemm, quantizedGemm } from "./kernels/quantized.js";
import { reduce, scan } from "./kernels/reduce.js";
import { softmax } from "./kernels/softmax.js";
import { argExtreme, argsort } from "./kernels/sort.js";
import { readSlides } from "./kernels/windows.js";
import type { View } from "./views.js";

/** Queues its work and gives true, or declines. No view is empty or complex. */
export type Kernel = (gpu: Gpu, numbers: number[], views: View[], heap: DataView) => boolean;

/** The CPU computes one of these in the GPU's stead. */
export const REQUIRED: Record<string, Kernel> = {
  copy: (gpu, [commits], [out, x]) => copy(gpu, out, x, commits !== 0),
  unary: (gpu, [f, at], [out, x], heap) => unary(gpu, { name: UNARY[f], heap, at }, out, x),
  binary: (gpu, [f, at, alarm], [out, x, y], heap) =>
    binary(gpu, { name: BINARY[f], heap, at }, alarm, out, x, y),
  select: (gpu, _, [out, condition, x, y]) => select(gpu, out, condition, x, y),
  expectWithin: (gpu, [low, high, alarm], [x]) =>
    !x.block.isAtHand && expectWithin(gpu, x, low, high, alarm),
  reduce: (gpu, [f], [out, x]) => reduce(gpu, FOLDS[f], out, x),
  gemm: (gpu, _, [out, a, b]) => gemm(gpu, out, a, b),
  scan: (gpu, [f], [out, x]) => scan(gpu, FOLDS[f], out, x),
  argsort: (gpu, [descending], [out, x]) => argsort(gpu, out, x, descending !== 0),
  argExtreme: (gpu, [largest], [out, x]) => argExtreme(gpu, out, x, largest !== 0),
  gather: (gpu, [axis, alarm], [out, x, index]) => gather(gpu, out, x, index, axis, alarm),
  scatter: (gpu, [axis, alarm, f], [out, index, updates]) =>
    scatter(gpu, FOLDS[f], out, index, updates, axis, alarm),
};

function attentionOf(
  [scale, firstQuery, hasBias]: number[],
  [query, key, value, bias]: View[],
): Attention {
  return { query, key, value, bias: hasBias ? bias : undefined, scale, firstQuery };
}

/** These take no float64. The core composes one that declines of those above. */
export const FUSED: Record<string, Kernel> = {
  uniform: (gpu, [key], [out]) => uniform(gpu, key, out),
  quantizedGemm: (gpu, _, [out, a, b, scales]) => quantizedGemm(gpu, out, a, b, scales),
  integerGemm: (gpu, _, [out, ...operands]) => integerGemm(gpu, out, ...operands),
  conv: (gpu, [at, groups, unknown], parts, heap) =>
    conv(gpu, readSlides(heap, at), groups, PARTS[unknown], parts),
  maxPool: (gpu, [at], [y, positions, x], heap) =>
    maxPool(gpu, readSlides(heap, at), y, positions, x),
  sumPool: (gpu, [at, transposed], [x, y], heap) =>
    sumPool(gpu, readSlides(heap, at), transposed !== 0, x, y),
  norm: (gpu, [epsilon, measures], [y, x, mean, variance, weight, bias]) =>
    norm(gpu, { mean, variance, weight, epsilon, measures: measures !== 0 }, y, x, bias),
  normGradient: (gpu, [epsilon, measures], [dx, dweight, dbias, g, x, mean, variance, weight]) =>
    normGradient(
      gpu,
      { mean, variance, weight, epsilon, measures: measures !== 0 },
      [dx, dweight, dbias],
      g,
      x,
    ),
  rowNorm: (gpu, [epsilon], [y, x, weight, bias]) => rowNorm(gpu, epsilon, y, x, weight, bias),
  rowNormGradient: (gpu, [epsilon], [dx, dweight, dbias, g, x, weight]) =>
    rowNormGradient(gpu, epsilon, [dx, dweight, dbias], g, x, weight),
  softmax: (gpu, [logarithm], [y, x]) =>
    softmax(gpu, y, { reads: { x }, score: "x" }, logarithm !== 0),
  update: (gpu, [f, at, l2, pieces], [x, g, ...state], heap) =>
    update(gpu, { name: UPDATES[f], heap, at }, l2, x, g, state.slice(0, pieces)),
  attention: (gpu, numbers, views) =>
    numbers[3] === 0 && attention(gpu, attentionOf(numbers, views), views[4]),
  attentionGradient: (gpu, numbers, views) =>
    attentionGradient(gpu, attentionOf(numbers, views), views[4], views.slice(5)),
};

/** These have nothing to fall back on. */
export const ALWAYS: Record<string, Kernel> = {
  maxPoolGradient: (gpu, [at], [dx, positions, g], heap) =>
    maxPoolGradient(gpu, readSlides(heap, at), dx, positions, g),
};
