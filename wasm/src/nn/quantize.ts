/** Weights of 8 or 4 bits, in place of a layer's float matrices. */
import { checkArguments, checkCount } from "../arguments.js";
import { classOf } from "../entries.js";
import { SampanError } from "../errors.js";
import { Linear } from "../generated/layers.js";
import { quantizedLinear, quantizeWeight } from "../generated/nn-functional.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { buffer, Layer, layersWithin } from "./layer.js";
import { Model } from "./loaded.js";

/** What a `Linear` becomes. Its `weight` and `scales` are those of `quantizeWeight`. */
class QuantizedLinear extends Layer {
  declare weight: Tensor;
  declare scales: Tensor;
  declare bias?: Tensor;

  forward(x: Tensor): Tensor {
    checkCount("QuantizedLinear", arguments, 1);
    return quantizedLinear(x, this.weight, this.scales, { bias: this.bias });
  }
}

/**
 * Stores the weights of each `Linear` and loaded model within `layer` in 8 or 4 `bits`, and frees
 * those that it no longer holds. It changes nothing if it throws. Subclasses of `Linear` stay.
 */
export function quantize<L extends Layer>(layer: L, options: { bits?: number } = {}): L {
  checkArguments("quantize", arguments, 1, ["bits"]);
  if (!(layer instanceof Layer))
    throw new SampanError("Argument", `quantize: give a layer, got ${classOf(layer)}`);
  const before = Object.values(layer.stateDict());
  scope(() => {
    const changes = layersWithin(layer).flatMap((part) => changeOf(part, options.bits ?? 8) ?? []);
    if (changes.length === 0)
      throw new SampanError("Value", "quantize: the layer multiplies by no matrix of floats");
    for (const change of changes) change();
  });
  const after = new Set(Object.values(layer.stateDict()));
  for (const tensor of before) if (!after.has(tensor)) tensor.dispose();
  return layer;
}

/** Computes the new weights of one layer, and gives the function that puts them in. */
function changeOf(layer: Layer, bits: number): (() => void) | undefined {
  if (layer instanceof Model) return Model.quantizing(layer, bits);
  if (layer.constructor !== Linear) return;
  const [weight, scales] = quantizeWeight((layer as Linear).weight, { bits });
  return () => {
    // The layer stays the same object, so every reference to it still holds.
    Object.setPrototypeOf(layer, QuantizedLinear.prototype);
    Object.assign(layer, { weight: buffer(weight), scales: buffer(scales) });
  };
}
