import type { Outbox } from "./outbox.js";
import { PICTURE, type PictureOf } from "./picture.js";

type Curve = PictureOf<"chart">["curves"][number];

const MAX_CURVES = 6;
/** Each time a curve has gained this many points, it takes only half as many of those offered. */
const POINTS_PER_HALVING = 500;

/** Keeps the running cell's chart. */
export class Plotter {
  #curves = new Map<string, { curve: Curve; toSkip: number }>();

  constructor(private readonly outbox: Outbox) {}

  startCell(): void {
    this.#curves.clear();
  }

  /** Returns an objection to the point, if there is one, for each language to raise its own way. */
  plot(name: string, x: number, y: number): string | undefined {
    if (!Number.isFinite(x)) return `plot: x must be finite, got ${x}`;
    if (!this.#curves.has(name) && this.#curves.size === MAX_CURVES) {
      return `plot: a chart holds at most ${MAX_CURVES} curves, and "${name}" is one more`;
    }
    const entry = this.#curves.get(name) ?? { curve: { name, points: [] }, toSkip: 0 };
    this.#curves.set(name, entry);
    if (entry.toSkip-- > 0) return;
    const kept = entry.curve.points.push([x, Number.isFinite(y) ? y : null]);
    entry.toSkip = 2 ** Math.floor(kept / POINTS_PER_HALVING) - 1;
    const curves = [...this.#curves.values()].map(({ curve }) => curve);
    const text = `<chart of ${[...this.#curves.keys()].join(", ")}>`;
    this.outbox.add({
      key: "chart",
      bundle: { "text/plain": text, [PICTURE]: { kind: "chart", curves } },
    });
  }
}
