import { addItem, type Batch, clip, type Display, type Item, noOutput, updated } from "./output.js";

/** So many messages go at once; after them, one for each interval. */
const BURST = 100;
const INTERVAL_MS = 50;

/** Sends output to the page as it comes, but never faster than the page can draw it. */
export class Outbox {
  #waiting: Batch | undefined;
  #clearsNext = false;
  #credit = BURST;
  #creditedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly send: (batch: Batch) => void) {}

  startCell(): void {
    this.#credit = BURST;
    this.#clearsNext = false;
  }

  get #batch(): Batch {
    this.#waiting ??= { ...noOutput(), clears: false, updates: new Map() };
    return this.#waiting;
  }

  add(item: Item): void {
    this.clearIfWaiting();
    addItem(this.#batch, item);
    this.flushIfDue();
  }

  /** Gives the displays that have this one's id, in any cell, its contents. */
  update(id: string, display: Display): void {
    const batch = this.#batch;
    batch.items = updated(batch, new Map([[id, display]])).items;
    batch.updates.set(id, display);
    this.flushIfDue();
  }

  /** With `wait`, the output stays until there is more, so that an animation does not flicker. */
  clear(wait: boolean): void {
    this.#clearsNext = true;
    if (wait) return;
    this.clearIfWaiting();
    this.flushIfDue();
  }

  clearIfWaiting(): void {
    if (this.#clearsNext) Object.assign(this.#batch, noOutput(), { clears: true });
    this.#clearsNext = false;
  }

  /** No timer fires while a cell computes, so running code calls this every so often. */
  flushIfDue(): void {
    if (!this.#waiting) return;
    const now = performance.now();
    this.#credit = Math.min(BURST, this.#credit + (now - this.#creditedAt) / INTERVAL_MS);
    this.#creditedAt = now;
    if (this.#credit >= 1) {
      this.#credit--;
      this.flush();
    } else {
      this.#timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
    }
  }

  flush(): void {
    if (this.#waiting) this.send({ ...this.#waiting, ...clip(this.#waiting) });
    clearTimeout(this.#timer);
    this.#waiting = this.#timer = undefined;
  }
}
