/** Layers that only call a function. */
import { checkArguments, checkCount, checkType } from "../arguments.js";
import * as ops from "../generated/ops.js";
import { keep } from "../scope.js";
import type { Tensor } from "../tensor.js";
import type { Sizes } from "../types.js";
import { Layer } from "./layer.js";

export class ReLU extends Layer {
  forward(x: Tensor): Tensor {
    checkCount("ReLU", arguments, 1);
    return ops.$relu(x);
  }
}

export class GELU extends Layer {
  constructor(private readonly options: { approximate?: boolean } = {}) {
    super();
    checkArguments("GELU", arguments, 0, ["approximate"]);
  }

  forward(x: Tensor): Tensor {
    checkCount("GELU", arguments, 1);
    return ops.$gelu(x, this.options);
  }
}

export class Sigmoid extends Layer {
  forward(x: Tensor): Tensor {
    checkCount("Sigmoid", arguments, 1);
    return x.sigmoid();
  }
}

export class Tanh extends Layer {
  forward(x: Tensor): Tensor {
    checkCount("Tanh", arguments, 1);
    return x.tanh();
  }
}

/** Merges the axes from `startAxis` to `stopAxis`: by default, all but that of the batch. */
export class Flatten extends Layer {
  constructor(private readonly options: { startAxis?: number; stopAxis?: number } = {}) {
    super();
    checkArguments("Flatten", arguments, 0, ["startAxis", "stopAxis"]);
  }

  forward(x: Tensor): Tensor {
    checkCount("Flatten", arguments, 1);
    const { startAxis = 1, stopAxis } = this.options;
    return x.flatten({ startAxis, stopAxis });
  }
}

export interface DropoutOptions {
  /** The axes along which the choice varies. The default is all of them. */
  axis?: Sizes;
  mode?: "upscale_in_train" | "downscale_in_infer";
}

/** In training, zeroes each element with the chance `p`, and scales up the others. */
export class Dropout extends Layer {
  constructor(
    readonly p = 0.5,
    private readonly options: DropoutOptions = {},
  ) {
    super();
    checkArguments("Dropout", arguments, 1, ["axis", "mode"]);
    checkType("Dropout", "number", { p });
  }

  forward(x: Tensor): Tensor {
    checkCount("Dropout", arguments, 1);
    return ops.$dropout(x, { p: this.p, training: this.training, ...this.options });
  }
}

export interface PoolOptions {
  /** The default is the size of the window. */
  stride?: Sizes;
  padding?: Sizes | "same" | "valid";
  ceilMode?: boolean;
  dataFormat?: "NCHW" | "NHWC";
}

export interface AvgPoolOptions extends PoolOptions {
  /** Set this to false to count the padding in each mean. */
  exclusive?: boolean;
  /** What to divide each sum by, in place of the count. */
  divisorOverride?: number;
}

const POOL_OPTIONS = ["stride", "padding", "ceilMode", "dataFormat"];

abstract class Pool extends Layer {
  constructor(protected readonly kernelSize: Sizes) {
    super();
    if (!Array.isArray(kernelSize)) checkType(new.target.name, "number", { kernelSize });
  }
}

export class MaxPool2D extends Pool {
  constructor(
    kernelSize: Sizes,
    protected readonly options: PoolOptions = {},
  ) {
    super(kernelSize);
    checkArguments("MaxPool2D", arguments, 1, POOL_OPTIONS);
  }

  forward(x: Tensor): Tensor {
    checkCount("MaxPool2D", arguments, 1);
    return ops.$maxPool2d(x, this.kernelSize, this.options);
  }
}

export class AvgPool2D extends Pool {
  constructor(
    kernelSize: Sizes,
    protected readonly options: AvgPoolOptions = {},
  ) {
    super(kernelSize);
    checkArguments("AvgPool2D", arguments, 1, [...POOL_OPTIONS, "exclusive", "divisorOverride"]);
  }

  forward(x: Tensor): Tensor {
    checkCount("AvgPool2D", arguments, 1);
    return ops.$avgPool2d(x, this.kernelSize, this.options);
  }
}

export interface LossOptions {
  reduction?: "mean" | "sum" | "none";
}

/** The squared difference between a prediction and its label. */
export class MSELoss extends Layer {
  constructor(private readonly options: LossOptions = {}) {
    super();
    checkArguments("MSELoss", arguments, 0, ["reduction"]);
  }

  forward(input: Tensor, label: Tensor): Tensor {
    checkCount("MSELoss", arguments, 2);
    return ops.$mseLoss(input, label, this.options);
  }
}

export interface CrossEntropyOptions extends LossOptions {
  /** A weight for each class. */
  weight?: Tensor;
  ignoreIndex?: number;
  /** Whether the labels are probabilities, and not the numbers of classes. */
  softLabel?: boolean;
  axis?: number;
  /** Set this to false if the input holds probabilities already. */
  useSoftmax?: boolean;
  labelSmoothing?: number;
}

/** The loss for scores of classes, before any softmax, and the number of the right class. */
export class CrossEntropyLoss extends Layer {
  constructor(private readonly options: CrossEntropyOptions = {}) {
    super();
    checkArguments("CrossEntropyLoss", arguments, 0, [
      ...["weight", "ignoreIndex", "reduction", "softLabel"],
      ...["axis", "useSoftmax", "labelSmoothing"],
    ]);
    if (options.weight) keep(options.weight);
  }

  forward(input: Tensor, label: Tensor): Tensor {
    checkCount("CrossEntropyLoss", arguments, 2);
    return ops.$crossEntropy(input, label, this.options);
  }
}
