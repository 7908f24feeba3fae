import { checkCount, checkOptions } from "./arguments.js";
import { entriesOf, type Named } from "./entries.js";
import { SampanError } from "./errors.js";
import {
  $clearEachGradient,
  $loadOptimizerState,
  $optimizerSettings,
  $optimizerState,
  $optimizerSteps,
} from "./generated/ops.js";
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
  amsgrad?: boolean;
}

const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** Changes parameters by their gradients. The update rules and their defaults are in the core. */
export abstract class Optimizer {
  readonly parameters: readonly Tensor[];
  /** A schedule is code that sets this between steps. */
  learningRate: number;
  private readonly l2: number;
  private readonly settings: number[];
  private readonly states: [name: string, tensor: Tensor][][];
  private readonly allStates: Tensor[];

  protected constructor(
    private readonly rule: string,
    options: OptimizerOptions,
  ) {
    checkCount(rule, arguments, 2);
    if (!options?.parameters?.length) {
      throw new SampanError("Value", `${rule}: give the tensors to train as { parameters }`);
    }
    const usual = $optimizerSettings(rule) as [string, number][];
    const own = usual.map(([name]) => camel(name));
    checkOptions(rule, options, [
      ...new Set(["parameters", "learningRate", "weightDecay", ...own]),
    ]);
    const given = new Map(Object.entries(options));
    this.settings = usual.map(([, value], i) => given.get(own[i]) ?? value);
    this.l2 = own.includes("weightDecay") ? 0 : (options.weightDecay ?? 0);
    this.parameters = [...new Set(options.parameters)];
    this.learningRate = options.learningRate ?? 0.001;
    this.states = this.parameters.map((parameter) => {
      const state = $optimizerState(rule, parameter, this.learningRate, this.settings);
      return (state as [string, Tensor][]).map(([name, tensor]) => [name, keep(tensor)]);
    });
    for (const parameter of this.parameters) keep(parameter);
    this.allStates = this.states.flat().map(([, tensor]) => tensor);
  }

  /** Updates each parameter that has a gradient. */
  step(): void {
    checkCount("step", arguments, 0);
    const { rule, parameters, learningRate, settings, l2 } = this;
    $optimizerSteps(rule, parameters, this.allStates, learningRate, settings, { l2 });
  }

  /** Sets the gradients to zero, since each backward pass adds to them. */
  clearGrad(): void {
    checkCount("clearGrad", arguments, 0);
    $clearEachGradient(this.parameters);
  }

  private entries(): (readonly [string, Tensor])[] {
    return this.states.flatMap((state, i) =>
      state.map(([name, tensor]) => [`${i}.${name}`, tensor] as const),
    );
  }

  /**
   * What it has learnt of each parameter, under names such as "0.moment1". A 16-bit parameter that
   * has had a step also has its float32 "0.master_weight".
   */
  stateDict(): Record<string, Tensor> {
    checkCount("stateDict", arguments, 0);
    const inUse = this.entries().filter(([name, x]) => !name.endsWith("master_weight") || x.size);
    return Object.fromEntries(inUse);
  }

  /** Copies a state in. Throws, and changes nothing, unless it fits exactly. */
  setStateDict(state: Named<Tensor>): void {
    checkCount("setStateDict", arguments, 1);
    $loadOptimizerState(this.parameters, this.entries(), entriesOf("setStateDict", state));
  }

  /** Frees the state. The parameters stay. */
  dispose(): void {
    checkCount("dispose", arguments, 0);
    for (const tensor of this.allStates) tensor.dispose();
  }

  [Symbol.dispose](): void {
    checkCount("dispose", arguments, 0);
    this.dispose();
  }
}

/** Moves each parameter against its gradient. */
export class SGD extends Optimizer {
  constructor(options: OptimizerOptions) {
    checkCount("SGD", arguments, 1);
    super("SGD", options);
  }
}

/** Moves with a velocity, to which each gradient adds. */
export class Momentum extends Optimizer {
  constructor(
    options: OptimizerOptions & { momentum?: number; useNesterov?: boolean; rescaleGrad?: number },
  ) {
    checkCount("Momentum", arguments, 1);
    super("Momentum", options);
  }
}

/** Divides each gradient by the root of the sum of its squares so far. */
export class Adagrad extends Optimizer {
  constructor(options: OptimizerOptions & { epsilon?: number; initialAccumulatorValue?: number }) {
    checkCount("Adagrad", arguments, 1);
    super("Adagrad", options);
  }
}

/** Scales each gradient by the size of recent moves over that of recent gradients. */
export class Adadelta extends Optimizer {
  constructor(options: OptimizerOptions & { epsilon?: number; rho?: number }) {
    checkCount("Adadelta", arguments, 1);
    super("Adadelta", options);
  }
}

/** Divides each gradient by its recent root mean square, or if `centered` its deviation. */
export class RMSProp extends Optimizer {
  constructor(
    options: OptimizerOptions & {
      rho?: number;
      epsilon?: number;
      momentum?: number;
      centered?: boolean;
    },
  ) {
    checkCount("RMSProp", arguments, 1);
    super("RMSProp", options);
  }
}

/** Moves by the gradient's running mean over its running root mean square. */
export class Adam extends Optimizer {
  constructor(options: AdamOptions) {
    checkCount("Adam", arguments, 1);
    super("Adam", options);
  }
}

/** Adam whose `weightDecay`, 0.01 by default, shrinks the weights directly. */
export class AdamW extends Optimizer {
  constructor(options: AdamOptions) {
    checkCount("AdamW", arguments, 1);
    super("AdamW", options);
  }
}
