import { addText, clip, noOutput, type Output, type Stream } from "./output.js";

/** So many messages go at once; after them, one for each interval. */
const BURST = 100;
const INTERVAL_MS = 50;
const MAX_CURVES = 6;
/** Each time a curve has gained this many points, it takes only half as many of those offered. */
const POINTS_PER_HALVING = 500;

/** Sends output to the page as it comes, but never faster than the page can draw it. */
export class Outbox {
  #waiting: Output | undefined;
  #credit = BURST;
  #creditedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #curves = new Map<string, { kept: number; toSkip: number }>();

  constructor(private readonly send: (output: Output) => void) {}

  startCell(): void {
    this.#credit = BURST;
    this.#curves.clear();
  }

  write(stream: Stream, text: string): void {
    this.#waiting ??= noOutput();
    addText(this.#waiting, { stream, text });
    this.flushIfDue();
  }

  /** Returns an objection to the point, if there is one, for each language to raise its own way. */
  plot(curve: string, x: number, y: number): string | undefined {
    if (!Number.isFinite(x)) return `plot: x must be finite, got ${x}`;
    if (!this.#curves.has(curve) && this.#curves.size === MAX_CURVES) {
      return `plot: a chart holds at most ${MAX_CURVES} curves, and "${curve}" is one more`;
    }
    const thinning = this.#curves.get(curve) ?? { kept: 0, toSkip: 0 };
    this.#curves.set(curve, thinning);
    if (thinning.toSkip-- > 0) return;
    thinning.toSkip = 2 ** Math.floor(++thinning.kept / POINTS_PER_HALVING) - 1;
    this.#waiting ??= noOutput();
    this.#waiting.points.push({ curve, x, y });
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
