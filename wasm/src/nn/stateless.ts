/** Layers that only call a function. */
import { checkOptions } from "../dispatch.js";
import * as ops from "../generated/ops.js";
import type { Tensor } from "../tensor.js";
import type { Sizes } from "../types.js";
import { Layer } from "./layer.js";

export class ReLU extends Layer {
  forward(x: Tensor): Tensor {
    return ops.$relu(x);
  }
}

export class GELU extends Layer {
  forward(x: Tensor): Tensor {
    return ops.$gelu(x);
  }
}

export class Sigmoid extends Layer {
  forward(x: Tensor): Tensor {
    return x.sigmoid();
  }
}

export class Tanh extends Layer {
  forward(x: Tensor): Tensor {
    return x.tanh();
  }
}

/** Merges all axes but that of the batch. */
export class Flatten extends Layer {
  forward(x: Tensor): Tensor {
    return x.flatten({ startAxis: 1 });
  }
}

/** In training, zeroes each element with the chance `p`, and scales up the others. */
export class Dropout extends Layer {
  constructor(readonly p = 0.5) {
    super();
  }

  forward(x: Tensor): Tensor {
    return ops.$dropout(x, { p: this.p, training: this.training });
  }
}

export interface PoolOptions {
  /** The default is the size of the window. */
  stride?: Sizes;
  padding?: Sizes | "same" | "valid";
  ceilMode?: boolean;
}

abstract class Pool extends Layer {
  constructor(
    protected readonly kernelSize: Sizes,
    protected readonly options: PoolOptions = {},
  ) {
    super();
    checkOptions(new.target.name, options, ["stride", "padding", "ceilMode"]);
  }
}

export class MaxPool2D extends Pool {
  forward(x: Tensor): Tensor {
    return ops.$maxPool2d(x, this.kernelSize, this.options);
  }
}

export class AvgPool2D extends Pool {
  forward(x: Tensor): Tensor {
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
    checkOptions("MSELoss", options, ["reduction"]);
  }

  forward(input: Tensor, label: Tensor): Tensor {
    return ops.$mseLoss(input, label, this.options);
  }
}

/** The loss for scores of classes, before any softmax, and the number of the right class. */
export class CrossEntropyLoss extends Layer {
  constructor(
    private readonly options: LossOptions & { ignoreIndex?: number; labelSmoothing?: number } = {},
  ) {
    super();
    checkOptions("CrossEntropyLoss", options, ["reduction", "ignoreIndex", "labelSmoothing"]);
  }

  forward(input: Tensor, label: Tensor): Tensor {
    return ops.$crossEntropy(input, label, this.options);
  }
}
