import type { StopSignal } from "./stop.js";

export class Interrupt extends Error {
  override name = "Interrupt";

  constructor() {
    super("the cell was stopped");
  }
}

type Callback = (...args: unknown[]) => void;
type Timer = ReturnType<typeof setTimeout>;

const FRAME_MS = 16;

/** The timers and the awaits of JavaScript cells, which may outlast a cell, and which Stop ends. */
export class Background {
  readonly #timers = new Set<Timer>();
  readonly #waits = new Set<(reason: Interrupt) => void>();

  constructor(private readonly stop: StopSignal) {}

  get busy(): boolean {
    return this.#timers.size + this.#waits.size > 0;
  }

  /** What cells get in place of the worker's own functions. */
  get timers(): object {
    const track = (timer: Timer) => {
      this.#timers.add(timer);
      return timer;
    };
    const once = (callback: Callback, ms?: number, ...args: unknown[]) => {
      const timer = setTimeout(() => {
        this.#timers.delete(timer);
        callback(...args);
      }, ms);
      return track(timer);
    };
    const clear = (timer: Timer) => {
      this.#timers.delete(timer);
      clearTimeout(timer);
    };
    return {
      setTimeout: once,
      setInterval: (callback: Callback, ms?: number, ...args: unknown[]) =>
        track(setInterval(callback, ms, ...args)),
      requestAnimationFrame: (callback: Callback) =>
        once(() => callback(performance.now()), FRAME_MS),
      clearTimeout: clear,
      clearInterval: clear,
      cancelAnimationFrame: clear,
    };
  }

  /** The signal stays up, so a loop that catches this meets it again on its next turn. */
  throwIfStopped(): void {
    if (this.stop.raised) throw new Interrupt();
  }

  /** Settles as `operand` does, unless Stop comes first. */
  wait<T>(operand: T): Promise<Awaited<T>> {
    return new Promise((resolve, reject) => {
      this.#waits.add(reject);
      Promise.resolve(operand)
        .then(resolve, reject)
        .then(() => this.#waits.delete(reject));
    });
  }

  /** Code that catches the interrupt may start more, so one call may not be enough. */
  cancel(): void {
    for (const timer of this.#timers) clearTimeout(timer);
    for (const reject of this.#waits) reject(new Interrupt());
    this.#timers.clear();
    this.#waits.clear();
  }
}
