// A line for `input()`. A worker that waits inside Python hears no message, so on an isolated page
// the line comes through shared memory: a header, and then its UTF-16 code units.

export const MAX_LINE = 32_767;
/** Any other header is the line's length plus 1. */
const [WAITING, STOPPED] = [0, -1];

export const newLineBuffer = (): Int32Array =>
  new Int32Array(new SharedArrayBuffer(4 * (1 + MAX_LINE)));

/** With no line, the wait ends for Stop. */
export function writeLine(buffer: Int32Array, line: string | undefined): void {
  const units = line?.slice(0, MAX_LINE).split("");
  for (const [index, unit] of units?.entries() ?? []) buffer[1 + index] = unit.charCodeAt(0);
  Atomics.store(buffer, 0, units ? units.length + 1 : STOPPED);
  Atomics.notify(buffer, 0);
}

export function waitForLine(buffer: Int32Array): string | undefined {
  // The notice of the line before may come late, and wake this too soon.
  while (Atomics.load(buffer, 0) === WAITING) Atomics.wait(buffer, 0, WAITING);
  const end = Atomics.exchange(buffer, 0, WAITING);
  return end === STOPPED ? undefined : String.fromCharCode(...buffer.subarray(1, end));
}
