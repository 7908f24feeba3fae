import { checkCount } from "../arguments.js";
import { $limitNorm } from "../generated/ops.js";
import { checkTensor } from "../handles.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";

/** Scales the gradients down to a joint length of at most `maxNorm`. Gives the length they had. */
export function clipGradNorm(parameters: readonly Tensor[], maxNorm: number): number {
  checkCount("clipGradNorm", arguments, 2);
  return scope(() => clipped(parameters, maxNorm).toNumber());
}

/** The same, which never blocks. The gradients are scaled at once, so a step need not await it. */
export function clipGradNormAsync(parameters: readonly Tensor[], maxNorm: number): Promise<number> {
  checkCount("clipGradNormAsync", arguments, 2);
  return scope(() => [clipped(parameters, maxNorm).itemAsync<number>()])[0];
}

function clipped(parameters: readonly Tensor[], maxNorm: number): Tensor {
  for (const tensor of parameters) checkTensor("clipGradNorm", tensor);
  const gradients = [...new Set(parameters)].flatMap((tensor) => tensor.grad ?? []);
  return $limitNorm(gradients, maxNorm);
}
