import type { Tensor } from "./tensor.js";

export interface Complex {
  re: number;
  im: number;
}

export type Scalar = number | bigint | boolean | Complex;
/** A tensor, or a plain number that adapts to the tensor beside it. */
export type Operand = Tensor | Scalar;
/** Sizes or axes. A single one needs no brackets. */
export type Ints = number | readonly number[] | Tensor;
/** One size for every axis, or one for each. */
export type Sizes = number | readonly number[];
export type Nested<T> = T | Nested<T>[];
/** Anything that can be passed to the core. */
export type Value = Operand | string | null | undefined | readonly Value[];

export type TypedArray =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Float32Array
  | Float64Array;
