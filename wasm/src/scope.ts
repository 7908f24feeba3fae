/** Frees tensors at a known moment, which the garbage collector does not. */
import { checkCount, checkType } from "./arguments.js";
import { liveTensors } from "./bridge.js";
import { leaveToCollector } from "./collector.js";
import { SampanError } from "./errors.js";
import { $bytesInUse, $exchangeGradEnabled, $exchangeLazy } from "./generated/ops.js";
import { checkTensor, isTensor } from "./handles.js";
import type { Tensor } from "./tensor.js";

/** The tensors that each open scope will free, innermost last. */
const scopes: Tensor[][] = [];
const kept = new WeakSet<Tensor>();

/** Hands a new tensor to the innermost scope, or else to the garbage collector. */
export function adopt(tensor: Tensor): void {
  if (scopes.length > 0) scopes[scopes.length - 1].push(tensor);
  else leaveToCollector(tensor);
}

/** Exempts a tensor from every scope. It lives until it is disposed or collected. */
export function keep<T extends Tensor>(tensor: T): T {
  checkCount("keep", arguments, 1);
  checkTensor("keep", tensor);
  kept.add(tensor);
  return tensor;
}

/** Runs `body`, and frees the tensors made in it, except those that it returns or `keep`s. */
export function scope<T>(body: () => T): T {
  checkCount("scope", arguments, 1);
  const made: Tensor[] = [];
  const returned = new Set<unknown>();
  scopes.push(made);
  try {
    const result = runSynchronously("scope", body);
    collect(result, returned);
    return result;
  } finally {
    scopes.pop();
    for (const tensor of made) {
      if (kept.has(tensor)) leaveToCollector(tensor);
      else if (returned.has(tensor)) adopt(tensor);
      else tensor.dispose();
    }
  }
}

/** Runs `body` without recording gradients. */
export function noGrad<T>(body: () => T): T {
  checkCount("noGrad", arguments, 1);
  const before = $exchangeGradEnabled(false);
  try {
    return runSynchronously("noGrad", body);
  } finally {
    $exchangeGradEnabled(before);
  }
}

/**
 * Runs `body`, whose new layers neither draw nor hold their random weights. Using one is an error
 * until `setStateDict` has given it values.
 */
export function lazyGuard<T>(body: () => T): T {
  checkCount("lazyGuard", arguments, 1);
  const before = $exchangeLazy(true);
  try {
    return runSynchronously("lazyGuard", body);
  } finally {
    $exchangeLazy(before);
  }
}

/** The number of tensors that are not yet freed, and the bytes of all elements that are held. */
export function memory(): { tensors: number; bytes: number } {
  checkCount("memory", arguments, 0);
  return { tensors: liveTensors(), bytes: $bytesInUse() };
}

function runSynchronously<T>(name: string, body: () => T): T {
  if (typeof body !== "function") checkType(name, "function", { body });
  const refusal = `${name}: the function must not be async, since it would outlive the call`;
  if (body.constructor.name === "AsyncFunction") throw new SampanError("Type", refusal);
  const result = body();
  if (result instanceof Promise) throw new SampanError("Type", refusal);
  return result;
}

/** Adds `value`, and all that can be reached from it, to `found`. */
function collect(value: unknown, found: Set<unknown>): void {
  found.add(value);
  // A set's iterator also visits what is added along the way.
  for (const item of found) {
    if (typeof item !== "object" || item === null) continue;
    if (isTensor(item) || ArrayBuffer.isView(item)) continue;
    const parts = item instanceof Map || item instanceof Set ? item.values() : Object.values(item);
    for (const part of parts) if (typeof part === "object") found.add(part);
  }
}
