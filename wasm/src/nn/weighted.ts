/** Layers with weights. After the same seed, each starts from those that Paddle gives it. */
import { checkOptions } from "../dispatch.js";
import * as ops from "../generated/ops.js";
import { scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import type { Sizes } from "../types.js";
import { buffer, Layer, parameter } from "./layer.js";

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

  protected override members(): object {
    return { ...this, ...this.layers, layers: null };
  }
}

/** `x · weight + bias`. As in Paddle, the weight's shape is [inFeatures, outFeatures]. */
export class Linear extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor | null;

  constructor(inFeatures: number, outFeatures: number, options: { bias?: boolean } = {}) {
    super();
    checkOptions("Linear", options, ["bias"]);
    this.weight = parameter(ops.$initialLinearWeight(inFeatures, outFeatures));
    this.bias = options.bias === false ? null : parameter(ops.$zeros([outFeatures]));
  }

  forward(x: Tensor): Tensor {
    return ops.$linear(x, this.weight, this.bias);
  }
}

/** A table with a row for each id. */
export class Embedding extends Layer {
  readonly weight: Tensor;

  constructor(numEmbeddings: number, embeddingDim: number) {
    super();
    const shape = [numEmbeddings, embeddingDim];
    this.weight = parameter(scope(() => ops.$xavierWeights(ops.$zeros(shape), true)));
  }

  forward(ids: Tensor): Tensor {
    return ops.$embedding(ids, this.weight);
  }
}

export interface ConvOptions {
  stride?: Sizes;
  padding?: Sizes | "same" | "valid";
  dilation?: Sizes;
  groups?: number;
  bias?: boolean;
}

abstract class Conv extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor | null;
  protected readonly options: Omit<ConvOptions, "bias">;

  constructor(rank: number, from: number, to: number, kernelSize: Sizes, given: ConvOptions) {
    super();
    checkOptions(`Conv${rank}D`, given, ["stride", "padding", "dilation", "groups", "bias"]);
    const { bias = true, ...options } = given;
    this.options = options;
    this.weight = parameter(ops.$initialConvWeight(rank, from, to, kernelSize, given.groups ?? 1));
    this.bias = bias ? parameter(ops.$zeros([to])) : null;
  }
}

/** A convolution over signals of the shape [batch, channels, length]. */
export class Conv1D extends Conv {
  constructor(
    inChannels: number,
    outChannels: number,
    kernelSize: Sizes,
    options: ConvOptions = {},
  ) {
    super(1, inChannels, outChannels, kernelSize, options);
  }

  forward(x: Tensor): Tensor {
    return ops.$conv1d(x, this.weight, this.bias, this.options);
  }
}

/** A convolution over images of the shape [batch, channels, height, width]. */
export class Conv2D extends Conv {
  constructor(
    inChannels: number,
    outChannels: number,
    kernelSize: Sizes,
    options: ConvOptions = {},
  ) {
    super(2, inChannels, outChannels, kernelSize, options);
  }

  forward(x: Tensor): Tensor {
    return ops.$conv2d(x, this.weight, this.bias, this.options);
  }
}

/** Standardises each channel, which is axis 1, over the batch. */
export class BatchNorm extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor;
  readonly _mean: Tensor;
  readonly _variance: Tensor;

  constructor(
    numFeatures: number,
    private readonly options: { momentum?: number; epsilon?: number } = {},
  ) {
    super();
    checkOptions("BatchNorm", options, ["momentum", "epsilon"]);
    this.weight = parameter(ops.$ones([numFeatures]));
    this.bias = parameter(ops.$zeros([numFeatures]));
    this._mean = buffer(ops.$zeros([numFeatures]));
    this._variance = buffer(ops.$ones([numFeatures]));
  }

  forward(x: Tensor): Tensor {
    const { _mean, _variance, weight, bias, training, options } = this;
    return ops.$batchNorm(x, _mean, _variance, weight, bias, { training, ...options });
  }
}

export { BatchNorm as BatchNorm1D, BatchNorm as BatchNorm2D };

/** Standardises each sample over its last axes. */
export class LayerNorm extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor;

  constructor(
    private readonly normalizedShape: Sizes,
    private readonly options: { epsilon?: number } = {},
  ) {
    super();
    checkOptions("LayerNorm", options, ["epsilon"]);
    this.weight = parameter(scope(() => ops.$ones(normalizedShape).flatten()));
    this.bias = parameter(ops.$zerosLike(this.weight));
  }

  forward(x: Tensor): Tensor {
    return ops.$layerNorm(x, this.normalizedShape, this.weight, this.bias, this.options);
  }
}
