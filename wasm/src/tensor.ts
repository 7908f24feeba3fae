/// <reference lib="esnext.disposable" preserve="true" />
import { checkCount, checkType } from "./arguments.js";
import { release } from "./bridge.js";
import { readData, readJson, readNested, toExactNumber } from "./data.js";
import { SampanError } from "./errors.js";
import type { DType } from "./generated/enums.js";
import * as ops from "./generated/ops.js";
import { FROM_CORE, setTensorClass } from "./handles.js";
import { readAsync, readerOf } from "./places.js";
import { adopt, keep } from "./scope.js";
import type { Nested, Scalar, TypedArray, Unshared, Value } from "./types.js";

// Where the engine has no `using`, compilers that provide it look for this symbol.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for("Symbol.dispose");

export interface Tensor extends Omit<ops.TensorMembers, "item" | "toString"> {}

/** An n-dimensional array in the core's memory. Make one with `toTensor` or any op. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: installMembers provides them.
export class Tensor {
  /** @internal The number under which the core holds this tensor. */
  readonly handle: number;
  /** @internal */
  disposed = false;

  /** @internal */
  constructor(
    handle: number,
    private readonly origin: symbol,
  ) {
    if (this.origin !== FROM_CORE) {
      throw new SampanError("Argument", "Tensor: make a tensor with toTensor");
    }
    this.handle = handle;
    adopt(this);
  }

  /** The size of each axis. */
  get shape(): number[] {
    return ops.$shapeOf(this);
  }

  get dtype(): DType {
    return ops.$elementType(this);
  }

  /** The number of axes. */
  get ndim(): number {
    return this.shape.length;
  }

  /** The number of elements. */
  get size(): number {
    return this.shape.reduce((count, size) => count * size, 1);
  }

  /** "cpu" or "gpu:0". */
  get place(): string {
    return ops.$placeName(this);
  }

  /** The tensor on a device. Gradients flow back through the copy. */
  to(device: string): Tensor {
    checkCount("to", arguments, 1);
    if (device === "cpu") readerOf(this)?.checkBlocking("to");
    return ops.$toPlace(this, device);
  }

  /** Indexes as Python does, as in `x.index("1:, ::-1")` or `x.index(":", positions)`. */
  index(...key: Value[]): Tensor {
    return ops.$index(this, key);
  }

  /** Writes `value` to the elements that `key` selects. An array holds one index for each axis. */
  set(key: Value, value: Value): this {
    checkCount("set", arguments, 2);
    ops.$assignIndex_(this, key, value);
    return this;
  }

  /** One element: the only one, or that at a position. It is a BigInt if the dtype is int64. */
  item<T extends Scalar = Scalar>(...position: (number | bigint)[]): NoInfer<T> {
    readerOf(this)?.checkBlocking("item");
    const element = ops.$item(this, { position });
    return (this.dtype === "int64" ? BigInt(element as number) : element) as T;
  }

  /** `item`, as a number for any real dtype. It throws for an int64 that a number cannot hold. */
  toNumber(...position: (number | bigint)[]): number {
    readerOf(this)?.checkBlocking("toNumber");
    const element = ops.$item(this, { position });
    if (typeof element !== "object") return toExactNumber("toNumber", element);
    throw new SampanError("Type", "toNumber: the tensor is complex; use item()");
  }

  /** A copy of the elements in row-major order. Complex ones come as pairs. */
  data<T extends TypedArray = TypedArray>(): Unshared<NoInfer<T>> {
    checkCount("data", arguments, 0);
    return readData(this) as Unshared<T>;
  }

  /** A copy of the elements as nested arrays. Name their type as in `x.toArray<number[][]>()`. */
  toArray<T extends Nested<Scalar> = Nested<Scalar>>(): NoInfer<T> {
    checkCount("toArray", arguments, 0);
    return readNested(this) as T;
  }

  /** A copy on the CPU of the elements as they are now, with no gradient. It never blocks. */
  async cpuAsync(): Promise<Tensor> {
    checkCount("cpuAsync", arguments, 0);
    return readerOf(this)?.fetch(this) ?? keep(ops.$toTensor(this));
  }

  /** `item`, which never blocks. */
  itemAsync<T extends Scalar = Scalar>(...position: (number | bigint)[]): Promise<NoInfer<T>> {
    return readAsync(this, (x) => x.item<T>(...position));
  }

  /** `data`, which never blocks. */
  dataAsync<T extends TypedArray = TypedArray>(): Promise<Unshared<NoInfer<T>>> {
    checkCount("dataAsync", arguments, 0);
    return readAsync(this, (x) => x.data<T>());
  }

  /** `toArray`, which never blocks. */
  toArrayAsync<T extends Nested<Scalar> = Nested<Scalar>>(): Promise<NoInfer<T>> {
    checkCount("toArrayAsync", arguments, 0);
    return readAsync(this, (x) => x.toArray<T>());
  }

  /** Views of the slices along the first axis. Each is a new tensor, freed as any other is. */
  [Symbol.iterator](): Iterator<Tensor> {
    checkCount("Tensor", arguments, 0);
    return slicesOf(this);
  }

  /** Calls `hook` with the gradient in each backward pass; a tensor that it returns replaces it. */
  registerHook(hook: (grad: Tensor) => unknown): { remove(): boolean } {
    checkCount("registerHook", arguments, 1);
    checkType("registerHook", "function", { hook });
    const number = ops.$addHook(this, (grad) => {
      const changed = hook(grad);
      return changed instanceof Tensor ? changed : null;
    });
    const remove = (...surplus: unknown[]) => {
      checkCount("remove", surplus, 0);
      return ops.$removeHook(this, number);
    };
    return { remove };
  }

  /** Frees this tensor. What a pending backward pass needs of it stays until then. */
  dispose(): void {
    checkCount("dispose", arguments, 0);
    this.disposed = true;
    release(this.handle);
  }

  [Symbol.dispose](): void {
    checkCount("dispose", arguments, 0);
    this.dispose();
  }

  /** The tensor as Paddle prints it. */
  toString(): string {
    checkCount("toString", arguments, 0);
    readerOf(this)?.checkBlocking("toString");
    return ops.$toString(this);
  }

  /** The elements, which `JSON.stringify` writes. It throws for those that JSON cannot hold. */
  toJSON(): Nested<Exclude<Scalar, bigint>> {
    // `JSON.stringify` passes the key.
    checkCount("toJSON", arguments, typeof arguments[0] === "string" ? 1 : 0);
    return readJson(this);
  }

  /** `String(x)` gives the text, and an operator such as `>` or `+` gets the only element. */
  [Symbol.toPrimitive](hint: string): string | number {
    checkCount("Tensor", arguments, 1);
    if (hint === "string") return this.toString();
    if (this.size === 1) return this.toNumber();
    const advice = "use a method such as add or greaterThan, toArray() for values, or String(x)";
    const shape = this.shape.join(", ");
    throw new SampanError("Type", `Tensor: one of shape [${shape}] is not a number; ${advice}`);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.disposed ? "Tensor(disposed)" : this.toString();
  }
}

function* slicesOf(tensor: Tensor): Iterator<Tensor> {
  const [length] = tensor.shape;
  if (length === undefined) throw new SampanError("Type", "Tensor: a 0-D tensor has no slices");
  for (let i = 0; i < length; i++) yield tensor.index(i);
}

type Bound = (...args: unknown[]) => unknown;

function asMethod(op: unknown): Bound {
  return function (this: Tensor, ...args) {
    return (op as Bound)(this, ...args);
  };
}

/** Gives Tensor its generated members. */
function installMembers(): void {
  const define = (name: string, member: PropertyDescriptor) => {
    if (!Object.hasOwn(Tensor.prototype, name)) {
      Object.defineProperty(Tensor.prototype, name, { configurable: true, ...member });
    }
  };
  for (const [name, op] of Object.entries(ops.methods)) {
    define(name, { value: asMethod(op), writable: true });
  }
  for (const [name, { get, set }] of Object.entries(ops.properties)) {
    define(name, { get: asMethod(get), set: set ? asMethod(set) : undefined });
  }
}

installMembers();
setTensorClass(Tensor);
