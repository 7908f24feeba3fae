// What a cell prints and plots while it runs. Both the worker and the page keep it bounded.

export type Stream = "stdout" | "stderr";

export interface Passage {
  stream: Stream;
  text: string;
}

export interface Point {
  curve: string;
  x: number;
  y: number;
}

export interface Output {
  passages: Passage[];
  /** Whether earlier text was dropped to keep within the limits. */
  clipped: boolean;
  points: Point[];
}

export const MAX_CHARACTERS = 50_000;
const MAX_LINES = 1000;

export const noOutput = (): Output => ({ passages: [], clipped: false, points: [] });

export function addText({ passages }: Output, { stream, text }: Passage): void {
  const last = passages.at(-1);
  if (last?.stream === stream) last.text += text;
  else passages.push({ stream, text });
}

/**
 * Progress bars redraw themselves with a carriage return: only the last drawing stays. It keeps its
 * return, which has yet to erase whatever an earlier message left on the line.
 */
function lastDrawing(line: string): string {
  return line.slice(Math.max(line.slice(0, -1).lastIndexOf("\r"), 0));
}

/** Keeps the end of the text, where a loop's result and the latest news are. */
export function clip(output: Output): Output {
  const passages: Passage[] = [];
  let characters = MAX_CHARACTERS;
  let lines = MAX_LINES;
  for (const { stream, text } of output.passages.toReversed()) {
    const whole = text.split("\n").map(lastDrawing);
    const kept = lines > 0 && characters > 0 ? whole.slice(-lines - 1) : [];
    const tail = kept.join("\n");
    if (tail) passages.unshift({ stream, text: tail.slice(-characters) });
    characters -= tail.length;
    lines -= Math.max(kept.length - 1, 1);
    if (kept.length < whole.length || characters < 0) return { ...output, passages, clipped: true };
  }
  return { ...output, passages };
}

export function joinOutputs(earlier: Output, later: Output): Output {
  const joined: Output = {
    passages: [],
    clipped: earlier.clipped || later.clipped,
    points: later.points.length > 0 ? earlier.points.concat(later.points) : earlier.points,
  };
  // Where `later` lost its start, nothing from before the gap may run into it.
  const passages = later.clipped ? later.passages : [...earlier.passages, ...later.passages];
  for (const passage of passages) addText(joined, passage);
  return clip(joined);
}
