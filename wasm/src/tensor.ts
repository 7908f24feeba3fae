/// <reference lib="esnext.disposable" preserve="true" />
import { release } from "./bridge.js";
import { readData, readNested } from "./data.js";
import { SampanError } from "./errors.js";
import type { DType } from "./generated/enums.js";
import * as ops from "./generated/ops.js";
import { adopt } from "./scope.js";
import type { Nested, Scalar, TypedArray, Value } from "./types.js";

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
  constructor(handle: number) {
    if (typeof handle !== "number") throw new TypeError("Tensor: make a tensor with toTensor");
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

  /** Indexes as Python does, as in `x.index("1:, ::-1")` or `x.index(":", positions)`. */
  index(...key: Value[]): Tensor {
    return ops.$index(this, key);
  }

  /** Writes `value` to the elements that `key` selects. An array holds one index for each axis. */
  set(key: Value, value: Value): this {
    ops.$assignIndex_(this, key, value);
    return this;
  }

  /** One element: the only one, or that at a position. It is a BigInt if the dtype is int64. */
  item<T extends Scalar = number>(...position: number[]): T {
    const element = ops.$item(this, { position });
    return (this.dtype === "int64" ? BigInt(element as number) : element) as T;
  }

  /** A copy of the elements in row-major order. Complex ones come as pairs. */
  data<T extends TypedArray = TypedArray>(): NoInfer<T> {
    return readData(this) as T;
  }

  /** A copy of the elements as nested arrays. Name their type as in `x.toArray<number[][]>()`. */
  toArray<T extends Nested<Scalar> = Nested<Scalar>>(): NoInfer<T> {
    return readNested(this) as T;
  }

  /** Views of the slices along the first axis. Each is a new tensor, freed as any other is. */
  *[Symbol.iterator](): Iterator<Tensor> {
    const [length] = this.shape;
    if (length === undefined) throw new SampanError("Type", "Tensor: a 0-D tensor has no slices");
    for (let i = 0; i < length; i++) yield this.index(i);
  }

  /** Calls `hook` with the gradient in each backward pass; a tensor that it returns replaces it. */
  registerHook(hook: (grad: Tensor) => unknown): { remove(): boolean } {
    const number = ops.$addHook(this, (grad) => {
      const changed = hook(grad);
      return changed instanceof Tensor ? changed : null;
    });
    return { remove: () => ops.$removeHook(this, number) };
  }

  /** Frees this tensor. What a pending backward pass needs of it stays until then. */
  dispose(): void {
    this.disposed = true;
    release(this.handle);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** The tensor as Paddle prints it. */
  toString(): string {
    return ops.$toString(this);
  }

  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.disposed ? "Tensor(disposed)" : this.toString();
  }
}

type Bound = (...args: unknown[]) => unknown;

function asMethod(op: unknown): Bound {
  return function (this: Tensor, ...args) {
    return (op as Bound)(this, ...args);
  };
}

/** Gives Tensor its generated members. The ops import this module, so it cannot do so as it loads. */
export function installMembers(): void {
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
