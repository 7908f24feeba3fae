/** Layers with weights. After the same seed, each starts from those that Paddle gives it. */
import { checkArguments, checkCount, checkType } from "../arguments.js";
import { classOf } from "../entries.js";
import { SampanError } from "../errors.js";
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
    for (const layer of layers) {
      if (typeof layer?.forward === "function") continue;
      const reason = `each argument must be a layer, got ${classOf(layer)}`;
      throw new SampanError("Argument", `Sequential: ${reason}`);
    }
    this.layers = layers;
  }

  forward(x: Tensor): Tensor {
    checkCount("Sequential", arguments, 1);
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
    checkArguments("Linear", arguments, 2, ["bias"]);
    const { bias = true } = options;
    checkType("Linear", "boolean", { bias });
    this.weight = parameter(ops.$initialLinearWeight(inFeatures, outFeatures));
    this.bias = bias ? parameter(ops.$zeros([outFeatures])) : null;
  }

  forward(x: Tensor): Tensor {
    checkCount("Linear", arguments, 1);
    return ops.$linear(x, this.weight, this.bias);
  }
}

export interface EmbeddingOptions {
  /** The id whose row reads as zeros, and is not trained. */
  paddingIdx?: number;
  /** Rows that are read are first scaled down to this length, by the norm `normType`. */
  maxNorm?: number;
  normType?: number;
  /** Whether a row's gradient is divided by the number of times that it was read. */
  scaleGradByFreq?: boolean;
}

/** A table with a row for each id. */
export class Embedding extends Layer {
  readonly weight: Tensor;

  constructor(
    numEmbeddings: number,
    embeddingDim: number,
    private readonly options: EmbeddingOptions = {},
  ) {
    super();
    checkArguments("Embedding", arguments, 2, [
      "paddingIdx",
      "maxNorm",
      "normType",
      "scaleGradByFreq",
    ]);
    const paddingIdx = options.paddingIdx ?? null;
    const initial = () => {
      const weight = ops.$xavierWeights(ops.$zeros([numEmbeddings, embeddingDim]), true);
      return paddingIdx === null ? weight : weight.set(paddingIdx, 0);
    };
    this.weight = parameter(scope(initial));
  }

  forward(ids: Tensor): Tensor {
    checkCount("Embedding", arguments, 1);
    return ops.$embedding(ids, this.weight, this.options);
  }
}

export interface ConvOptions {
  stride?: Sizes;
  padding?: Sizes | "same" | "valid";
  dilation?: Sizes;
  groups?: number;
  bias?: boolean;
  /** What the padding holds. With any but "zeros", `padding` is one number. */
  paddingMode?: "zeros" | "reflect" | "replicate" | "circular";
  /** Where the channels are: by default on axis 1. */
  dataFormat?: "NCL" | "NLC" | "NCHW" | "NHWC";
}

const CONV_OPTIONS = [
  "stride",
  "padding",
  "dilation",
  "groups",
  "bias",
  "paddingMode",
  "dataFormat",
];

abstract class Conv extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor | null;
  protected readonly options: Omit<ConvOptions, "bias" | "paddingMode">;
  /** The padding that the convolution cannot do itself. */
  private readonly border?: { amounts: number[]; mode: string };

  constructor(rank: number, from: number, to: number, kernelSize: Sizes, given: ConvOptions) {
    super();
    const { bias = true, paddingMode = "zeros", ...options } = given;
    checkType(`Conv${rank}D`, "boolean", { bias });
    if (!["zeros", "reflect", "replicate", "circular"].includes(paddingMode)) {
      const reason = `paddingMode must be zeros, reflect, replicate or circular, got ${paddingMode}`;
      throw new SampanError("Value", `Conv${rank}D: ${reason}`);
    }
    if (paddingMode !== "zeros") {
      const { padding = 0 } = options;
      checkType(`Conv${rank}D`, "number", { [`${paddingMode} padding`]: padding });
      this.border = { amounts: Array(2 * rank).fill(padding), mode: paddingMode };
      options.padding = 0;
    }
    this.options = options;
    this.weight = parameter(ops.$initialConvWeight(rank, from, to, kernelSize, given.groups ?? 1));
    this.bias = bias ? parameter(ops.$zeros([to])) : null;
  }

  protected convolve(op: typeof ops.$conv2d, x: Tensor): Tensor {
    const { weight, bias, options, border } = this;
    if (!border) return op(x, weight, bias, options);
    const how = { mode: border.mode, dataFormat: options.dataFormat };
    return scope(() => op(ops.$pad(x, border.amounts, how), weight, bias, options));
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
    checkArguments("Conv1D", arguments, 3, CONV_OPTIONS);
    super(1, inChannels, outChannels, kernelSize, options);
  }

  forward(x: Tensor): Tensor {
    checkCount("Conv1D", arguments, 1);
    return this.convolve(ops.$conv1d, x);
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
    checkArguments("Conv2D", arguments, 3, CONV_OPTIONS);
    super(2, inChannels, outChannels, kernelSize, options);
  }

  forward(x: Tensor): Tensor {
    checkCount("Conv2D", arguments, 1);
    return this.convolve(ops.$conv2d, x);
  }
}

export interface BatchNormOptions {
  momentum?: number;
  epsilon?: number;
  /** Where the channels are: by default on axis 1. */
  dataFormat?: "NC" | "NCL" | "NLC" | "NCHW" | "NHWC";
  /** Whether to use the running moments, whatever the mode. */
  useGlobalStats?: boolean;
}

/** Standardises each channel over the batch. */
export class BatchNorm extends Layer {
  readonly weight: Tensor;
  readonly bias: Tensor;
  readonly _mean: Tensor;
  readonly _variance: Tensor;

  constructor(
    numFeatures: number,
    private readonly options: BatchNormOptions = {},
  ) {
    super();
    checkArguments("BatchNorm", arguments, 1, [
      "momentum",
      "epsilon",
      "dataFormat",
      "useGlobalStats",
    ]);
    this.weight = parameter(ops.$ones([numFeatures]));
    this.bias = parameter(ops.$zeros([numFeatures]));
    this._mean = buffer(ops.$zeros([numFeatures]));
    this._variance = buffer(ops.$ones([numFeatures]));
  }

  forward(x: Tensor): Tensor {
    checkCount("BatchNorm", arguments, 1);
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
    checkArguments("LayerNorm", arguments, 1, ["epsilon"]);
    this.weight = parameter(scope(() => ops.$ones(normalizedShape).flatten()));
    this.bias = parameter(ops.$zerosLike(this.weight));
  }

  forward(x: Tensor): Tensor {
    checkCount("LayerNorm", arguments, 1);
    return ops.$layerNorm(x, this.normalizedShape, this.weight, this.bias, this.options);
  }
}
