import { entriesOf, type Named } from "../entries.js";
import { $loadState } from "../generated/ops.js";
import { keep } from "../scope.js";
import { Tensor } from "../tensor.js";

const roles = new WeakMap<Tensor, "parameter" | "buffer">();

/** Marks a tensor as one to train: it gets gradients, outlives scopes, and its layer lists it. */
export function parameter(tensor: Tensor): Tensor {
  tensor.stopGradient = false;
  roles.set(tensor, "parameter");
  return keep(tensor);
}

/** Marks a tensor as one that outlives scopes and that its layer saves, but does not train. */
export function buffer(tensor: Tensor): Tensor {
  roles.set(tensor, "buffer");
  return keep(tensor);
}

/** A part of a network. Its tensors and sublayers are found among its fields, and in arrays there. */
export abstract class Layer {
  /** Whether it is in the mode for training, which dropout and batch norm heed. */
  training = true;

  abstract forward(...inputs: Tensor[]): Tensor;

  /** Sets the mode of this layer and of those within it. */
  train(training = true): this {
    for (const [, member] of this.walk()) if (member instanceof Layer) member.training = training;
    return this;
  }

  eval(): this {
    return this.train(false);
  }

  /** Every parameter of this layer and of those within it, once each. */
  parameters(): Tensor[] {
    const tensors = new Set(Object.values(this.stateDict()));
    return [...tensors].filter((tensor) => roles.get(tensor) === "parameter");
  }

  /** Parameters and buffers under the paths that Paddle gives them, such as "0.weight". */
  stateDict(): Record<string, Tensor> {
    const state: Record<string, Tensor> = {};
    for (const [path, member] of this.walk()) if (member instanceof Tensor) state[path] = member;
    return state;
  }

  /** Copies a state in. Throws, and changes nothing, unless it fits exactly. */
  setStateDict(state: Named<Tensor>): void {
    $loadState(Object.entries(this.stateDict()), entriesOf("setStateDict", state));
  }

  /** Frees the parameters and the buffers. */
  dispose(): void {
    for (const tensor of Object.values(this.stateDict())) tensor.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** What holds the members, by their names. */
  protected members(): object {
    return this;
  }

  /** A shared member comes once for each path to it, but no path runs in a circle. */
  private *walk(item: unknown = this, path: string[] = [], around: unknown[] = []): Members {
    if (item instanceof Layer || (item instanceof Tensor && roles.has(item))) {
      yield [path.join("."), item];
    }
    if (!(item instanceof Layer || Array.isArray(item))) return;
    const inside = [...around, item];
    for (const [name, member] of Object.entries(item instanceof Layer ? item.members() : item)) {
      if (member && !inside.includes(member)) yield* this.walk(member, [...path, name], inside);
    }
  }
}

type Members = Generator<[path: string, member: Layer | Tensor]>;
