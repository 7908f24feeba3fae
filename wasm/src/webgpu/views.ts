/** What a kernel knows of a tensor, and the ways to look at one that move no element. */
import type { DType } from "../generated/enums.js";
import type { Block } from "./blocks.js";

/** Beside the tensors' dtypes, kernels keep these between their passes. */
export type Element = DType | "i32" | "vec4f" | "vec4u";
export type Sizes = readonly number[];

/** The offset and the strides count elements. */
export interface View {
  readonly block: Block;
  readonly dtype: Element;
  readonly offset: number;
  readonly shape: Sizes;
  readonly strides: Sizes;
}

export const BYTES: Record<Element, number> = {
  bool: 1,
  uint8: 1,
  int8: 1,
  int16: 2,
  float16: 2,
  bfloat16: 2,
  int32: 4,
  float32: 4,
  i32: 4,
  int64: 8,
  float64: 8,
  complex64: 8,
  complex128: 16,
  vec4f: 16,
  vec4u: 16,
};

export function count(shape: Sizes): number {
  let elements = 1;
  for (const size of shape) elements *= size;
  return elements;
}

export function denseStrides(shape: Sizes): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 1; axis > 0; axis--)
    strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

export function laidOut(x: View, shape: Sizes, strides: Sizes, offset = x.offset): View {
  return { block: x.block, dtype: x.dtype, offset, shape, strides };
}

/** The dense `x` in another shape. */
export function reshaped(x: View, shape: Sizes): View {
  return laidOut(x, shape, denseStrides(shape));
}

/** The first element, from which a kernel counts for itself. */
export function origin(x: View): View {
  return laidOut(x, [], []);
}

/** A negative axis counts from the end, here and below. */
export function narrowed(x: View, axis: number, start: number, length: number): View {
  return laidOut(x, x.shape.with(axis, length), x.strides, x.offset + start * strideOf(x, axis));
}

/** The first element of each lane along an axis. */
export function heads(x: View, axis: number): View {
  return narrowed(x, axis, 0, 1);
}

export function transposed(x: View): View {
  const swapped = (sizes: Sizes) => [...sizes.slice(0, -2), ...sizes.slice(-2).reverse()];
  return laidOut(x, swapped(x.shape), swapped(x.strides));
}

/** With a new axis of size 1, which has `after` axes behind it. */
export function unsqueezed(x: View, after: number): View {
  const at = x.shape.length - after;
  return laidOut(x, x.shape.toSpliced(at, 0, 1), x.strides.toSpliced(at, 0, 0));
}

/** It is 0 along an axis over which `x` broadcasts. */
export function strideOf(x: View, axis: number): number {
  return (x.shape.at(axis) ?? 1) === 1 ? 0 : (x.strides.at(axis) as number);
}

export function lengthOf(x: View, axis: number): number {
  return x.shape.at(axis) as number;
}
