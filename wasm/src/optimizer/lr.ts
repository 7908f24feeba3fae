/** Schedules: learning rates that change as training goes on. Most are generated from the core's. */
import { checkArguments, checkCount, checkType } from "../arguments.js";
import { underPrefix, withPrefix } from "../entries.js";
import { $plateauStep, $warmupRate } from "../generated/ops.js";
import { LRScheduler } from "./scheduler.js";

export * from "../generated/schedules.js";
export { LRScheduler };

const INNER = "LinearWarmup_LR.";

/** Rises from `startLr` to `endLr` in `warmupSteps`, and then is `learningRate`. */
export class LinearWarmup extends LRScheduler {
  constructor(
    readonly learningRate: number | LRScheduler,
    readonly warmupSteps: number,
    readonly startLr: number,
    readonly endLr: number,
  ) {
    super();
    checkCount("LinearWarmup", arguments, 4);
    if (!(learningRate instanceof LRScheduler))
      checkType("LinearWarmup", "number", { learningRate });
    $warmupRate(0, warmupSteps, startLr, endLr);
  }

  rateAt(epoch: number): number {
    checkCount("rateAt", arguments, 1);
    const { learningRate: later, warmupSteps } = this;
    if (epoch < warmupSteps) return $warmupRate(epoch, warmupSteps, this.startLr, this.endLr);
    return typeof later === "number" ? later : later.rateAt(epoch - warmupSteps);
  }

  override get state(): Record<string, number[]> {
    const inner = typeof this.learningRate === "number" ? {} : this.learningRate.state;
    return { ...super.state, ...withPrefix(INNER, inner) };
  }

  override set state(state: Record<string, number[]>) {
    super.state = state;
    if (typeof this.learningRate !== "number") this.learningRate.state = underPrefix(INNER, state);
  }
}

export interface PlateauOptions {
  mode?: "min" | "max";
  factor?: number;
  patience?: number;
  threshold?: number;
  thresholdMode?: "rel" | "abs";
  cooldown?: number;
  minLr?: number;
  epsilon?: number;
}

/** Multiplies the rate by `factor` when a metric has not improved for over `patience` epochs. */
export class ReduceOnPlateau extends LRScheduler {
  private plateau: number[];

  constructor(
    learningRate: number,
    private readonly options: PlateauOptions = {},
  ) {
    super();
    const known = [
      "mode",
      "factor",
      "patience",
      "threshold",
      "thresholdMode",
      "cooldown",
      "minLr",
      "epsilon",
    ];
    checkArguments("ReduceOnPlateau", arguments, 1, known);
    this.plateau = $plateauStep([learningRate, Number.NaN, 0, 0], null, options) as number[];
  }

  rateAt(_epoch: number): number {
    checkCount("rateAt", arguments, 1);
    return this.plateau[0];
  }

  /** Takes this epoch's metric. */
  override step(metric: number): void {
    checkCount("step", arguments, 1);
    checkType("step", "number", { metric });
    this.plateau = $plateauStep(this.plateau, metric, this.options) as number[];
    super.step();
  }

  override get state(): Record<string, number[]> {
    return { ...super.state, plateau: this.plateau };
  }

  override set state(state: Record<string, number[]>) {
    super.state = state;
    this.plateau = state.plateau;
  }
}
