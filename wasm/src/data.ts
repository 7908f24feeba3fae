/** Elements in and out. They are always copied, so nothing goes stale when memory grows. */
import { checkArguments, endsInIndexAndArray } from "./arguments.js";
import { bytesOf } from "./bridge.js";
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";
import type { DType } from "./generated/enums.js";
import { $readable, $toTensor, $uninitialized } from "./generated/ops.js";
import { atDefaultPlace, readerOf } from "./places.js";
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

/** By name, since an array may come from another realm, and few engines have Float16Array. */
const DTYPES: Record<string, DType | undefined> = {
  Uint8Array: "uint8",
  Uint8ClampedArray: "uint8",
  Int8Array: "int8",
  Int16Array: "int16",
  Int32Array: "int32",
  BigInt64Array: "int64",
  Float16Array: "float16",
  Float32Array: "float32",
  Float64Array: "float64",
};

const MAX_AXES = 32;

export interface TensorOptions {
  /** By default numbers give float32, BigInts give int64, and typed arrays keep their type. */
  dtype?: DType;
  /** A shape for flat data. */
  shape?: readonly number[];
  /** Set this to false for a tensor whose gradient is wanted. */
  stopGradient?: boolean;
}

/** A new tensor with a copy of `data`: a number, nested arrays, a typed array or a tensor. */
export function toTensor(data: Value, options: TensorOptions = {}): Tensor {
  if (arguments.length === 3 && endsInIndexAndArray(arguments)) return toTensor(data);
  checkArguments("toTensor", arguments, 1, ["dtype", "shape", "stopGradient"]);
  const { dtype, shape, stopGradient = true } = options;
  return scope(() => {
    const tensor = noGrad(() => {
      const whole = ArrayBuffer.isView(data)
        ? upload(data, dtype)
        : $toTensor(uploadRows(data), { dtype });
      return atDefaultPlace(shape ? whole.reshape(shape) : whole);
    });
    tensor.stopGradient = stopGradient;
    return tensor;
  });
}

/** Typed arrays at the bottom of nested arrays become tensors, so that they keep their type. */
function uploadRows(data: Value): Value {
  let [first, depth] = [data, 0];
  for (; Array.isArray(first) && depth < MAX_AXES; depth++) first = first[0];
  const visit = (item: Value, below: number): Value => {
    if (ArrayBuffer.isView(item)) return upload(item);
    return Array.isArray(item) && below > 0 ? item.map((part) => visit(part, below - 1)) : item;
  };
  return ArrayBuffer.isView(first) ? visit(data, depth) : data;
}

/** A 1-D tensor on the CPU. */
export function upload(given: TypedArray, dtype?: DType): Tensor {
  const array = widen(given);
  const own = DTYPES[classOf(array)];
  if (!own) throw new SampanError("Type", `toTensor: no dtype matches a ${classOf(array)}`);
  const tensor = $uninitialized([array.length], own);
  bytesOf(tensor.handle).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  return tensor.astype(dtype ?? own);
}

/** The only unsigned dtype is uint8, so other unsigned arrays take a signed one that holds them. */
function widen(array: TypedArray): TypedArray {
  switch (classOf(array)) {
    case "Uint16Array":
      return new Int32Array(array as Uint16Array);
    case "Uint32Array": {
      const halves = new Uint32Array(2 * array.length);
      for (let i = 0; i < array.length; i++) halves[2 * i] = array[i] as number;
      return new BigInt64Array(halves.buffer);
    }
    case "BigUint64Array": {
      const signed = new BigInt64Array(array.buffer, array.byteOffset, array.length);
      const at = signed.findIndex((element) => element < 0n);
      if (at < 0) return signed;
      throw new SampanError("Value", `toTensor: ${array[at]} does not fit in int64`);
    }
    default:
      return array;
  }
}

export function readData(tensor: Tensor): TypedArray {
  readerOf(tensor)?.checkBlocking("data");
  const own = tensor.dtype;
  const dtype = own === "float16" || own === "bfloat16" ? "float32" : own;
  return scope(() => {
    const dense = $readable(tensor.detach().astype(dtype));
    return new ARRAYS[dtype](bytesOf(dense.handle).slice().buffer);
  });
}

export function readNested(tensor: Tensor, convert = (x: Scalar) => x): Nested<Scalar> {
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
    axis < shape.length
      ? Array.from({ length: shape[axis] }, () => block(axis + 1))
      : convert(element());
  return block(0);
}

export function readJson(tensor: Tensor): Nested<Exclude<Scalar, bigint>> {
  const convert = (element: Scalar) => {
    if (typeof element === "boolean") return element;
    if (typeof element === "bigint") return toExactNumber("toJSON", element);
    const parts = typeof element === "object" ? [element.re, element.im] : [element];
    if (parts.every(Number.isFinite)) return element;
    const reason = "JSON has no NaN or infinity; use toArray() or sp.serialize";
    throw new SampanError("Value", `toJSON: ${reason}`);
  };
  return readNested(tensor, convert) as Nested<Exclude<Scalar, bigint>>;
}

export function toExactNumber(name: string, element: number | bigint | boolean): number {
  if (typeof element !== "bigint" || Number.isSafeInteger(Number(element))) return Number(element);
  const reason = `${element} is too large for a number; item() and toArray() give BigInts`;
  throw new SampanError("Value", `${name}: ${reason}`);
}
