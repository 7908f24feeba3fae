/** Elements in and out. They are always copied, so nothing goes stale when memory grows. */
import { bytesOf } from "./bridge.js";
import { checkOptions } from "./dispatch.js";
import { SampanError } from "./errors.js";
import type { DType } from "./generated/enums.js";
import { $toTensor, $uninitialized } from "./generated/ops.js";
import { noGrad, scope } from "./scope.js";
import type { Tensor } from "./tensor.js";
import type { Nested, Scalar, TypedArray, Value } from "./types.js";
import { MAX_ITEMS } from "./wire.js";

const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
  bool: Uint8Array,
  complex64: Float32Array,
  complex128: Float64Array,
};

export interface TensorOptions {
  /** By default numbers give float32, BigInts give int64, and typed arrays keep their type. */
  dtype?: DType;
  /** A shape for flat data. */
  shape?: readonly number[];
  /** Set this to false for a tensor whose gradient is wanted. */
  stopGradient?: boolean;
}

/** A new tensor with a copy of `data`: a number, nested arrays, a typed array or a tensor. */
export function toTensor(
  data: Value | TypedArray | readonly TypedArray[],
  options: TensorOptions = {},
): Tensor {
  if (typeof options !== "object")
    throw new SampanError("Argument", "toTensor: give the dtype as { dtype }");
  checkOptions("toTensor", options, ["dtype", "shape", "stopGradient"]);
  const { dtype, shape, stopGradient = true } = options;
  return scope(() => {
    const tensor = noGrad(() => {
      const whole = ArrayBuffer.isView(data)
        ? upload(data, dtype)
        : $toTensor(uploadRows(data), { dtype });
      return shape ? whole.reshape(shape) : whole;
    });
    tensor.stopGradient = stopGradient;
    return tensor;
  });
}

function uploadRows(data: Value | readonly TypedArray[]): Value {
  const hasRows =
    Array.isArray(data) && ArrayBuffer.isView(data[0]) && data.every(ArrayBuffer.isView);
  return hasRows ? data.map((row) => upload(row as TypedArray)) : (data as Value);
}

function upload(array: TypedArray, dtype?: DType): Tensor {
  // By name, since the array may come from another realm.
  const name = array[Symbol.toStringTag].replace("Clamped", "");
  const own = (Object.keys(ARRAYS) as (keyof typeof ARRAYS)[]).find(
    (key) => ARRAYS[key].name === name,
  );
  if (!own) throw new SampanError("Type", `toTensor: no dtype matches a ${name}`);
  const tensor = $uninitialized([array.length], own);
  bytesOf(tensor.handle).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  return tensor.astype(dtype ?? own);
}

export function readData(tensor: Tensor): TypedArray {
  const own = tensor.dtype;
  const dtype = own === "float16" || own === "bfloat16" ? "float32" : own;
  return scope(() => {
    const dense = tensor.detach().astype(dtype).contiguous();
    return new ARRAYS[dtype](bytesOf(dense.handle).slice().buffer);
  });
}

export function readNested(tensor: Tensor): Nested<Scalar> {
  const { dtype, shape } = tensor;
  if (shape.reduce((count, size) => count * Math.max(size, 1), 1) > MAX_ITEMS) {
    const limit = `arrays may hold ${MAX_ITEMS} items in all, and the shape is [${shape.join(", ")}]`;
    throw new SampanError("Value", `toArray: ${limit}; use data()`);
  }
  const data = readData(tensor);
  let at = 0;
  const element = (): Scalar => {
    if (dtype.startsWith("complex")) return { re: Number(data[at++]), im: Number(data[at++]) };
    return dtype === "bool" ? data[at++] !== 0 : data[at++];
  };
  const block = (axis: number): Nested<Scalar> =>
    axis < shape.length ? Array.from({ length: shape[axis] }, () => block(axis + 1)) : element();
  return block(0);
}
