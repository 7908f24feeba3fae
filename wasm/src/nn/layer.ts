import { keep } from "../scope.js";
import { Tensor } from "../tensor.js";

const parameters = new WeakSet<Tensor>();

/** Marks a tensor as one to train: it gets gradients, outlives scopes, and its layer lists it. */
export function parameter(tensor: Tensor): Tensor {
  tensor.stopGradient = false;
  parameters.add(tensor);
  return keep(tensor);
}

/** A part of a network. Its parameters and sublayers are found among its own fields. */
export abstract class Layer {
  abstract forward(...inputs: Tensor[]): Tensor;

  /** Every parameter of this layer and of those within it, once each. */
  parameters(): Tensor[] {
    const seen = new Set<unknown>();
    const visit = (field: unknown): Tensor[] => {
      if (seen.has(field)) return [];
      seen.add(field);
      if (field instanceof Tensor) return parameters.has(field) ? [field] : [];
      return field instanceof Layer || Array.isArray(field)
        ? Object.values(field).flatMap(visit)
        : [];
    };
    return visit(this);
  }

  /** Frees the parameters. */
  dispose(): void {
    for (const tensor of this.parameters()) tensor.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
