import { checkCount, checkOptions, checkType } from "../arguments.js";
import { toTensor } from "../data.js";
import { entriesOf, type Named, underPrefix, withPrefix } from "../entries.js";
import { SampanError } from "../errors.js";
import {
  $clearEachGradient,
  $loadOptimizerState,
  $optimizerSettings,
  $optimizerState,
  $optimizerSteps,
  $toPlace,
} from "../generated/ops.js";
import { isTensor } from "../handles.js";
import { keep, scope } from "../scope.js";
import type { Tensor } from "../tensor.js";
import { LRScheduler } from "./scheduler.js";

/** Parameters whose settings replace the optimizer's. */
export type ParameterGroup<Settings = unknown> = Settings & {
  params: readonly Tensor[];
  /** As in Paddle, this multiplies the optimizer's. */
  learningRate?: number;
  weightDecay?: number;
};

export type OptimizerOptions<Settings = unknown> = Settings & {
  parameters: readonly Tensor[] | readonly ParameterGroup<Settings>[];
  /** The default is 0.001. */
  learningRate?: number | LRScheduler;
  /** The coefficient of an L2 penalty, whose gradient is added to each parameter's. */
  weightDecay?: number;
};

type Entry = [name: string, tensor: Tensor];

interface Group {
  parameters: Tensor[];
  /** The state of each parameter in turn. */
  states: Tensor[];
  settings: number[];
  rateFactor: number;
  penalty: { l2: number };
}

const SCHEDULE = "LR_Scheduler.";

const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** Changes parameters by their gradients. */
export abstract class Optimizer {
  readonly parameters: readonly Tensor[] = [];
  private rate: number | LRScheduler;
  private readonly groups: Group[] = [];
  protected readonly entries: Entry[] = [];

  protected constructor(
    private readonly rule: string,
    options: OptimizerOptions,
    defaultRate = 0.001,
  ) {
    checkCount(rule, arguments, 3);
    if (!options?.parameters?.length) {
      throw new SampanError("Value", `${rule}: give the tensors to train as { parameters }`);
    }
    const defaults = ($optimizerSettings(rule) as [string, number][]).map(
      ([key, value]) => [camel(key), value] as const,
    );
    const own = defaults.map(([key]) => key);
    const known = [...new Set(["learningRate", "weightDecay", ...own])];
    checkOptions(rule, options, ["parameters", ...known]);
    const { parameters, learningRate = defaultRate } = options;
    if (!(learningRate instanceof LRScheduler)) checkType(rule, "number", { learningRate });
    this.rate = learningRate;
    const groups = isTensor(parameters[0]) ? [{ params: parameters }] : parameters;
    for (const group of groups as ParameterGroup[]) {
      checkOptions(rule, group, ["params", ...known]);
      const given = (key: string) => Reflect.get(group, key) ?? Reflect.get(options, key);
      const settings = defaults.map(([key, value]) => given(key) ?? value);
      const l2 = own.includes("weightDecay") ? 0 : (given("weightDecay") ?? 0);
      this.addGroup(group, settings, l2);
    }
  }

  private addGroup(
    { params, learningRate = 1 }: ParameterGroup,
    settings: number[],
    l2: number,
  ): void {
    if (!Array.isArray(params))
      throw new SampanError("Value", `${this.rule}: a group needs its params`);
    checkType(this.rule, "number", { learningRate });
    const [earlier, parameters, states] = [
      new Set(this.parameters),
      [...new Set(params)],
      [] as Tensor[],
    ];
    for (const parameter of parameters) {
      if (earlier.has(parameter)) {
        throw new SampanError("Value", `${this.rule}: a parameter is in more than one group`);
      }
      const state = $optimizerState(
        this.rule,
        parameter,
        this.learningRate * learningRate,
        settings,
      );
      for (const [name, tensor] of state as Entry[]) {
        this.entries.push([`${this.parameters.length}.${name}`, keep(tensor)]);
        states.push(tensor);
      }
      (this.parameters as Tensor[]).push(keep(parameter));
    }
    this.groups.push({ parameters, states, settings, rateFactor: learningRate, penalty: { l2 } });
  }

  /** The rate now. Unless a schedule sets it, a program may between steps. */
  get learningRate(): number {
    return typeof this.rate === "object" ? this.rate.lastLr : this.rate;
  }

  set learningRate(rate: number) {
    if (typeof this.rate === "object") {
      throw new SampanError("Runtime", "learningRate: a schedule sets this optimizer's rate");
    }
    checkType("learningRate", "number", { rate });
    this.rate = rate;
  }

  /** Updates each parameter that has a gradient. */
  step(): void {
    checkCount("step", arguments, 0);
    const { rule, learningRate } = this;
    for (const { parameters, states, rateFactor, settings, penalty } of this.groups) {
      $optimizerSteps(rule, parameters, states, learningRate * rateFactor, settings, penalty);
    }
  }

  /** Sets the gradients to zero, since each backward pass adds to them. */
  clearGrad(): void {
    checkCount("clearGrad", arguments, 0);
    $clearEachGradient(this.parameters);
  }

  private scheduleEntries(): Entry[] {
    const state = typeof this.rate === "object" ? withPrefix(SCHEDULE, this.rate.state) : {};
    return Object.entries(state).map(([name, numbers]) => [
      name,
      toTensor(Float64Array.from(numbers)),
    ]);
  }

  /**
   * What it has learnt of each parameter, under names such as "0.moment1", and its schedule's
   * state. A 16-bit parameter that has had a step also has its float32 "0.master_weight".
   */
  stateDict(): Record<string, Tensor> {
    checkCount("stateDict", arguments, 0);
    const inUse = this.entries.filter(([name, x]) => !name.endsWith("master_weight") || x.size);
    return Object.fromEntries([...inUse, ...this.scheduleEntries()]);
  }

  /** Copies a state in. Throws, and changes nothing, unless it fits exactly. */
  setStateDict(state: Named<Tensor>): void {
    checkCount("setStateDict", arguments, 1);
    scope(() => {
      const schedule = this.scheduleEntries();
      $loadOptimizerState(
        this.parameters,
        [...this.entries, ...schedule],
        entriesOf("setStateDict", state),
      );
      const numbers = schedule.map(
        ([name, x]) => [name, scope(() => $toPlace(x, "cpu").toArray<number[]>())] as const,
      );
      if (typeof this.rate === "object")
        this.rate.state = underPrefix(SCHEDULE, Object.fromEntries(numbers));
    });
  }

  /** Frees the state. The parameters stay. */
  dispose(): void {
    checkCount("dispose", arguments, 0);
    for (const [, tensor] of this.entries) tensor.dispose();
  }

  [Symbol.dispose](): void {
    checkCount("dispose", arguments, 0);
    this.dispose();
  }
}
