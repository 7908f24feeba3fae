import { checkArguments, checkCount, checkType } from "../arguments.js";
import { entriesOf, type Named } from "../entries.js";
import { SampanError } from "../errors.js";
import { $loadState, $setData } from "../generated/ops.js";
import { checkTensor, isTensor } from "../handles.js";
import { keep, scope } from "../scope.js";
import { Tensor } from "../tensor.js";
import { findMembers, pathOf } from "./members.js";

const roles = new WeakMap<Tensor, "parameter" | "buffer">();

/** Marks a tensor as one to train: it gets gradients, outlives scopes, and its layer lists it. */
export function parameter(tensor: Tensor): Tensor {
  checkCount("parameter", arguments, 1);
  checkTensor("parameter", tensor);
  tensor.stopGradient = false;
  roles.set(tensor, "parameter");
  return keep(tensor);
}

/** Marks a tensor as one that outlives scopes and that its layer saves, but does not train. */
export function buffer(tensor: Tensor): Tensor {
  checkCount("buffer", arguments, 1);
  checkTensor("buffer", tensor);
  roles.set(tensor, "buffer");
  return keep(tensor);
}

/** A layer's options may hold tensors, such as the weights of classes, which must outlive scopes. */
export function keepTensors(options: object): void {
  for (const value of Object.values(options)) if (isTensor(value)) keep(value);
}

export interface LoadOptions {
  /** If false, what is missing, left over or of another shape is skipped and reported. */
  strict?: boolean;
  /** Whether a saved tensor may have another dtype, if that is not of a higher kind. */
  cast?: boolean;
}

/**
 * A part of a network. Its tensors and sublayers are found among its fields, and in the arrays,
 * objects, Maps and Sets there.
 */
export abstract class Layer {
  /** Whether it is in the mode for training, which dropout and batch norm heed. */
  training = true;

  constructor() {
    checkCount(new.target.name, arguments, 0);
  }

  // biome-ignore lint/suspicious/noExplicitAny: each layer states what it takes and gives.
  abstract forward(...inputs: any[]): any;

  /** Sets the mode of this layer and of those within it. */
  train(training = true): this {
    checkCount("train", arguments, 1);
    checkType("train", "boolean", { training });
    for (const layer of layersWithin(this)) layer.training = training;
    return this;
  }

  eval(): this {
    checkCount("eval", arguments, 0);
    return this.train(false);
  }

  /** Every parameter of this layer and of those within it, once each. */
  parameters(): Tensor[] {
    checkCount("parameters", arguments, 0);
    const tensors = new Set(Object.values(this.stateDict()));
    return [...tensors].filter((tensor) => roles.get(tensor) === "parameter");
  }

  /** Parameters and buffers under the paths that Paddle gives them, such as "0.weight". */
  stateDict(): Record<string, Tensor> {
    checkCount("stateDict", arguments, 0);
    const state = new Map<string, Tensor>();
    for (const place of walk(this)) {
      if (!(place.item instanceof Tensor && roles.has(place.item))) continue;
      const path = pathOf(place);
      if ((state.get(path) ?? place.item) !== place.item) {
        throw new SampanError("Value", `Layer: two members have the name "${path}"`);
      }
      state.set(path, place.item);
    }
    return Object.fromEntries(state);
  }

  /**
   * Copies a state in. Throws, and changes nothing, unless it fits as `options` ask. A tensor with
   * several names needs only one of them.
   */
  setStateDict(
    state: Named<Tensor>,
    options: LoadOptions = {},
  ): { missingKeys: string[]; unexpectedKeys: string[] } {
    checkArguments("setStateDict", arguments, 1, ["strict", "cast"]);
    const lists = $loadState(
      Object.entries(this.stateDict()),
      entriesOf("setStateDict", state),
      options,
    );
    const [missingKeys, unexpectedKeys] = lists as string[][];
    return { missingKeys, unexpectedKeys };
  }

  /** Moves the parameters and the buffers to a device. They stay the same tensors. */
  to(device: string): this {
    checkCount("to", arguments, 1);
    for (const x of Object.values(this.stateDict()))
      scope(() => $setData(x, x.detach().to(device)));
    return this;
  }

  /** Frees the parameters and the buffers. */
  dispose(): void {
    checkCount("dispose", arguments, 0);
    for (const tensor of Object.values(this.stateDict())) tensor.dispose();
  }

  [Symbol.dispose](): void {
    checkCount("dispose", arguments, 0);
    this.dispose();
  }

  /** What holds the members, by their names. A layer with `#private` members adds them here. */
  protected members(): object {
    return this;
  }
}

function walk(root: Layer) {
  return findMembers(
    root,
    (item) => item instanceof Layer,
    // biome-ignore lint/complexity/useLiteralKeys: the method is protected.
    (layer) => layer["members"](),
  );
}

/** `root` and the layers within it, once each. */
export function layersWithin(root: Layer): Layer[] {
  const items = new Set(Array.from(walk(root), ({ item }) => item));
  return [...items].filter((item) => item instanceof Layer);
}
