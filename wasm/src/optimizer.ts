import { checkOptions } from "./dispatch.js";
import { SampanError } from "./errors.js";
import { $adamStep, $checkAdam, $sgdStep, $zerosLike } from "./generated/ops.js";
import { keep } from "./scope.js";
import type { Tensor } from "./tensor.js";

export interface OptimizerOptions {
  parameters: readonly Tensor[];
  /** The default is 0.001. */
  learningRate?: number;
  /** The coefficient of an L2 penalty, whose gradient is added to each parameter's. */
  weightDecay?: number;
}

export interface AdamOptions extends OptimizerOptions {
  beta1?: number;
  beta2?: number;
  epsilon?: number;
}

/** Changes parameters by their gradients. The update rules are in the core. */
export abstract class Optimizer {
  readonly parameters: readonly Tensor[];
  learningRate: number;
  protected readonly weightDecay: number;

  protected constructor(name: string, options: OptimizerOptions, own: string[] = []) {
    if (!options?.parameters?.length) {
      throw new SampanError("Value", `${name}: give the tensors to train as { parameters }`);
    }
    checkOptions(name, options, ["parameters", "learningRate", "weightDecay", ...own]);
    this.parameters = [...new Set(options.parameters)];
    this.learningRate = options.learningRate ?? 0.001;
    this.weightDecay = options.weightDecay ?? 0;
  }

  /** Updates each parameter that has a gradient. */
  abstract step(): void;

  /** Sets the gradients to zero, since each backward pass adds to them. */
  clearGrad(): void {
    for (const parameter of this.parameters) parameter.clearGrad();
  }
}

export class SGD extends Optimizer {
  constructor(options: OptimizerOptions) {
    super("SGD", options);
  }

  step(): void {
    for (const parameter of this.parameters)
      $sgdStep(parameter, this.learningRate, this.weightDecay);
  }
}

export class Adam extends Optimizer {
  private readonly settings: [beta1: number, beta2: number, epsilon: number];
  private readonly states: { moments: [Tensor, Tensor]; steps: number }[];

  constructor(options: AdamOptions) {
    super("Adam", options, ["beta1", "beta2", "epsilon"]);
    this.settings = [options.beta1 ?? 0.9, options.beta2 ?? 0.999, options.epsilon ?? 1e-8];
    $checkAdam(...this.settings);
    this.states = this.parameters.map((parameter) => ({
      moments: [keep($zerosLike(parameter)), keep($zerosLike(parameter))],
      steps: 0,
    }));
  }

  step(): void {
    const { learningRate, settings, weightDecay } = this;
    this.states.forEach((state, i) => {
      const step = state.steps + 1;
      if (
        $adamStep(
          this.parameters[i],
          ...state.moments,
          step,
          learningRate,
          ...settings,
          weightDecay,
        )
      ) {
        state.steps = step;
      }
    });
  }

  /** Frees the moments. The parameters stay. */
  dispose(): void {
    for (const moment of this.states.flatMap((state) => state.moments)) moment.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
