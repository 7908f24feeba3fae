import { checkCount, checkType } from "../arguments.js";

/** A learning rate that `step` advances. A subclass defines `rateAt`. */
export abstract class LRScheduler {
  lastEpoch = 0;

  constructor() {
    checkCount(new.target.name, arguments, 0);
  }

  abstract rateAt(epoch: number): number;

  /** The rate now. */
  get lastLr(): number {
    return this.rateAt(this.lastEpoch);
  }

  /** Moves on to the next epoch, or to the one given. */
  step(epoch = this.lastEpoch + 1): void {
    checkCount("step", arguments, 1);
    checkType("step", "number", { epoch });
    this.lastEpoch = epoch;
  }

  /** The numbers that an optimizer saves with its own state, and sets again from it. */
  get state(): Record<string, number[]> {
    return { last_epoch: [this.lastEpoch] };
  }

  set state(state: Record<string, number[]>) {
    [this.lastEpoch] = state.last_epoch;
  }
}
