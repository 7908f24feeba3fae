import { addItem, clip, type Item, noOutput, type Output } from "./output.js";

/** So many messages go at once; after them, one for each interval. */
const BURST = 100;
const INTERVAL_MS = 50;

/** Sends output to the page as it comes, but never faster than the page can draw it. */
export class Outbox {
  #waiting: Output | undefined;
  #credit = BURST;
  #creditedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly send: (output: Output) => void) {}

  startCell(): void {
    this.#credit = BURST;
  }

  add(item: Item): void {
    this.#waiting ??= noOutput();
    addItem(this.#waiting, item);
    this.flushIfDue();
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
    if (this.#waiting) this.send(clip(this.#waiting));
    clearTimeout(this.#timer);
    this.#waiting = this.#timer = undefined;
  }
}
