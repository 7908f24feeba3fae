// What a cell prints and displays while it runs. Both the worker and the page keep it bounded.

export type Stream = "stdout" | "stderr";

export interface Passage {
  stream: Stream;
  text: string;
}

/** One value in several forms, by media type, as in Jupyter. */
export type Bundle = Record<string, unknown>;

export interface Display {
  bundle: Bundle;
  /** A later display with the same key takes this one's place. */
  key?: string;
}

export type Item = Passage | Display;

export interface Output {
  items: Item[];
  /** Whether earlier items were dropped to keep within the limits. */
  clipped: boolean;
}

export const MAX_CHARACTERS = 50_000;
const MAX_LINES = 1000;
const MAX_DISPLAYS = 100;

export const noOutput = (): Output => ({ items: [], clipped: false });

export const isDisplay = (item: Item): item is Display => "bundle" in item;

export function addItem({ items }: Output, item: Item): void {
  const last = items.at(-1);
  if (isDisplay(item)) {
    const place = item.key ? items.findIndex((old) => isDisplay(old) && old.key === item.key) : -1;
    items[place < 0 ? items.length : place] = item;
  } else if (last && !isDisplay(last) && last.stream === item.stream) {
    items[items.length - 1] = { stream: item.stream, text: last.text + item.text };
  } else {
    items.push(item);
  }
}

/**
 * Progress bars redraw themselves with a carriage return: only the last drawing stays. It keeps its
 * return, which has yet to erase whatever an earlier message left on the line.
 */
function lastDrawing(line: string): string {
  return line.slice(Math.max(line.slice(0, -1).lastIndexOf("\r"), 0));
}

/** Keeps the end, where a loop's result and the latest news are. Text never pushes a display out. */
export function clip({ items, clipped }: Output): Output {
  const kept: Item[] = [];
  let [characters, lines, displays] = [MAX_CHARACTERS, MAX_LINES, MAX_DISPLAYS];
  for (const item of items.toReversed()) {
    if (isDisplay(item)) {
      if (displays-- > 0) kept.push(item);
      else clipped = true;
    } else if (lines > 0 && characters > 0) {
      const whole = item.text.split("\n");
      const tail = whole.slice(-lines - 1).map(lastDrawing);
      const text = tail.join("\n");
      if (text) kept.push({ stream: item.stream, text: text.slice(-characters) });
      characters -= text.length;
      lines -= Math.max(tail.length - 1, 1);
      clipped ||= tail.length < whole.length || characters < 0;
    } else {
      clipped = true;
    }
  }
  return { items: kept.reverse(), clipped };
}

export function joinOutputs(earlier: Output, later: Output): Output {
  // Where `later` lost its start, no text from before the gap may run into it.
  const items = earlier.items.filter((item) => !later.clipped || isDisplay(item));
  const joined: Output = { items, clipped: earlier.clipped || later.clipped };
  for (const item of later.items) addItem(joined, item);
  return clip(joined);
}
