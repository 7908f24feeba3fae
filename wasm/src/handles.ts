/** What the code below `Tensor` knows of it. That class calls the ops, so they cannot import it. */
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";
import type { Tensor } from "./tensor.js";

/**
 * Proves to the constructor that the core gave the handle. Each tensor also holds it, since a
 * symbol makes `postMessage` and IndexedDB throw, where they would copy a bare handle.
 */
export const FROM_CORE = Symbol("a tensor: send or store its data(), or use sp.serialize");

let tensorClass: typeof Tensor;

export function setTensorClass(given: typeof Tensor): void {
  tensorClass = given;
}

export const isTensor = (value: unknown): value is Tensor => value instanceof tensorClass;

export const tensorOwning = (handle: number): Tensor => new tensorClass(handle, FROM_CORE);

export function checkTensor(name: string, value: unknown): void {
  if (isTensor(value)) return;
  throw new SampanError("Argument", `${name}: expected a tensor, got ${classOf(value)}`);
}
