import { isValid } from "./tickets.js";

const LOOK_EVERY_MS = 100;

/** The worker's view of the Stop button: a flag in shared memory or, without that, a ticket. */
export class StopSignal {
  #ticket: string | undefined;
  #lookedAt = 0;

  constructor(private readonly flag: Int32Array = new Int32Array(1)) {}

  /** Lowers the signal, until the page sets the flag again or revokes this ticket. */
  reset(ticket: string | undefined): void {
    this.flag[0] = 0;
    // A browser that keeps the page's blobs from its workers must not stop every cell.
    this.#ticket = ticket && isValid(ticket) ? ticket : undefined;
  }

  raise(): void {
    this.flag[0] = 1;
  }

  get raised(): boolean {
    if (this.#ticket && Math.abs(Date.now() - this.#lookedAt) > LOOK_EVERY_MS) {
      if (!isValid(this.#ticket)) [this.flag[0], this.#ticket] = [1, undefined];
      this.#lookedAt = Date.now();
    }
    // An optimising compiler may move a plain read out of a tight loop.
    return Atomics.load(this.flag, 0) !== 0;
  }

  /** Whether it was raised, which it then is no longer. */
  take(): boolean {
    return this.raised && Atomics.exchange(this.flag, 0, 0) !== 0;
  }
}
