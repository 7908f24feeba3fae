import type { Tensor } from "./tensor.js";

export interface Complex {
  re: number;
  im: number;
}

export type Scalar = number | bigint | boolean | Complex;
/** A tensor, or a plain number that adapts to the tensor beside it. */
export type Operand = Tensor | Scalar;
/** Sizes or axes. A single one needs no brackets. */
export type Ints = number | bigint | readonly (number | bigint | Tensor)[] | TypedArray | Tensor;
/** One size for every axis, or one for each. */
export type Sizes = number | readonly number[];
export type Nested<T> = T | Nested<T>[];
/** Anything that can be passed to the core. */
export type Value = Operand | string | null | undefined | TypedArray | readonly Value[];

export type TypedArray =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** A typed array that `Blob`, `fetch` and a list of transfers accept. */
export type Unshared<T> = ArrayBufferView<ArrayBuffer> & T;

/** A tensor that is known to be int64, such as `argmax` gives, so that its elements are BigInts. */
export interface Int64Tensor extends Tensor {
  item(...position: (number | bigint)[]): bigint;
  item<T extends Scalar>(...position: (number | bigint)[]): NoInfer<T>;
  data(): Unshared<BigInt64Array>;
  data<T extends TypedArray>(): Unshared<NoInfer<T>>;
  toArray(): Nested<bigint>;
  toArray<T extends Nested<Scalar>>(): NoInfer<T>;
}
