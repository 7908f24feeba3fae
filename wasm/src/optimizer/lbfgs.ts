import { checkArguments, checkCount } from "../arguments.js";
import { entriesOf, type Named, underPrefix, withPrefix } from "../entries.js";
import { SampanError } from "../errors.js";
import { $lbfgsHistory, $lbfgsStep } from "../generated/ops.js";
import { isTensor } from "../handles.js";
import { keep, scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import type { Value } from "../types.js";
import { Optimizer } from "./optimizer.js";
import type { LRScheduler } from "./scheduler.js";

export interface LBFGSOptions {
  parameters: readonly Tensor[];
  /** The default is 1. */
  learningRate?: number | LRScheduler;
  maxIter?: number;
  maxEval?: number;
  toleranceGrad?: number;
  toleranceChange?: number;
  historySize?: number;
  lineSearchFn?: "strong_wolfe";
}

const SETTINGS = [
  "maxIter",
  "maxEval",
  "toleranceGrad",
  "toleranceChange",
  "historySize",
  "lineSearchFn",
];
const HISTORY = "state.";

const tensorsIn = (history: Value) => ([history] as unknown[]).flat(3).filter(isTensor);

/** Estimates curvature from the last `historySize` moves. */
export class LBFGS extends Optimizer {
  private readonly limits: Omit<LBFGSOptions, "parameters" | "learningRate">;
  private history: Value = [];

  constructor(options: LBFGSOptions) {
    checkArguments("LBFGS", arguments, 0, ["parameters", "learningRate", ...SETTINGS]);
    const { parameters, learningRate, ...limits } = options ?? {};
    if (!parameters?.length || !parameters.every(isTensor)) {
      throw new SampanError(
        "Value",
        "LBFGS: give the tensors to train as { parameters }, with no groups",
      );
    }
    // SGD keeps only the master weights, which is also all that this keeps for each parameter.
    super("SGD", { parameters, learningRate }, 1);
    this.limits = limits;
  }

  /**
   * Makes up to `maxIter` moves, and gives the first loss. `closure` clears the gradients, runs the
   * backward pass and gives the loss. Each call of it is a scope.
   */
  override step(closure?: () => Tensor): number {
    checkCount("step", arguments, 1);
    const losses: number[] = [];
    const evaluate = () => {
      if (!closure) throw new SampanError("Argument", "LBFGS: step needs a closure");
      losses.push(scope(() => closure().toNumber()));
      return losses[losses.length - 1];
    };
    const masters = this.entries.map(([, master]) => master);
    this.adopt(
      $lbfgsStep(this.parameters, masters, evaluate, this.history, this.learningRate, this.limits),
    );
    return losses[0];
  }

  private adopt(history: Value): void {
    for (const tensor of tensorsIn(this.history)) tensor.dispose();
    for (const tensor of tensorsIn(history)) keep(tensor);
    this.history = history;
  }

  override stateDict(): Record<string, Tensor> {
    checkCount("stateDict", arguments, 0);
    const history = Object.fromEntries(
      $lbfgsHistory(this.parameters, this.history) as [string, Tensor][],
    );
    return { ...super.stateDict(), ...withPrefix(HISTORY, history) };
  }

  override setStateDict(state: Named<Tensor>): void {
    checkCount("setStateDict", arguments, 1);
    const entries = entriesOf("setStateDict", state);
    const saved = Object.entries(underPrefix(HISTORY, Object.fromEntries(entries)));
    if (saved.length === 0) {
      throw new SampanError(
        "Value",
        "setStateDict: the state is that of another kind of optimizer",
      );
    }
    scope(() => {
      const history = $lbfgsHistory(this.parameters, saved);
      super.setStateDict(new Map(entries.filter(([name]) => !name.startsWith(HISTORY))));
      this.adopt(history);
    });
  }

  override dispose(): void {
    checkCount("dispose", arguments, 0);
    this.adopt([]);
    super.dispose();
  }
}
