// A line for `input()`. A worker that waits inside Python hears no message, so the line comes
// through shared memory: its length plus 1, and then its UTF-16 code units.
import type { Prompt } from "./protocol.js";

export const MAX_LINE = 32_767;
const POLL_MS = 50;

export function writeLine(buffer: Int32Array, line: string): void {
  const units = line.slice(0, MAX_LINE).split("");
  for (const [index, unit] of units.entries()) buffer[1 + index] = unit.charCodeAt(0);
  Atomics.store(buffer, 0, units.length + 1);
  Atomics.notify(buffer, 0);
}

/** The worker's end. */
export class Keyboard {
  #buffer: Int32Array = new Int32Array(1);

  /** `openField` returns whether the page will show one. */
  constructor(private readonly openField: (prompt: Prompt, buffer: Int32Array) => boolean) {}

  /** Returns whether a line can come. */
  ask(text: string, isSecret: boolean): boolean {
    if (!globalThis.SharedArrayBuffer || !crossOriginIsolated) return false;
    this.#buffer = new Int32Array(new SharedArrayBuffer(4 * (1 + MAX_LINE)));
    return this.openField({ text, isSecret }, this.#buffer);
  }

  /** Waits a moment, and gives undefined if the line has not come by then. */
  poll(): string | undefined {
    Atomics.wait(this.#buffer, 0, 0, POLL_MS);
    const end = Atomics.load(this.#buffer, 0);
    return end === 0 ? undefined : String.fromCharCode(...this.#buffer.subarray(1, end));
  }
}
