import { checkOptions } from "../dispatch.js";
import { $initialLinearWeight, $linear, $mseLoss, $relu, $zeros } from "../generated/ops.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { Layer, parameter } from "./layer.js";

/** `x · weight + bias`. As in Paddle, the weight's shape is [inFeatures, outFeatures]. */
export class Linear extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor | null;

  constructor(inFeatures: number, outFeatures: number, options: { bias?: boolean } = {}) {
    super();
    checkOptions("Linear", options, ["bias"]);
    this.weight = parameter($initialLinearWeight(inFeatures, outFeatures));
    this.bias = options.bias === false ? null : parameter($zeros([outFeatures]));
  }

  forward(x: Tensor): Tensor {
    return $linear(x, this.weight, this.bias);
  }
}

export class ReLU extends Layer {
  forward(x: Tensor): Tensor {
    return $relu(x);
  }
}

/** Layers that run one after another. */
export class Sequential extends Layer {
  readonly layers: Layer[];

  constructor(...layers: Layer[]) {
    super();
    this.layers = layers;
  }

  forward(x: Tensor): Tensor {
    return scope(() => this.layers.reduce((input, layer) => layer.forward(input), x));
  }
}

/** The squared difference between a prediction and its label. */
export class MSELoss extends Layer {
  constructor(private readonly options: { reduction?: "mean" | "sum" | "none" } = {}) {
    super();
    checkOptions("MSELoss", options, ["reduction"]);
  }

  forward(input: Tensor, label: Tensor): Tensor {
    return $mseLoss(input, label, this.options);
  }
}
