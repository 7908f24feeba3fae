// What a cell prints and displays while it runs. Both the worker and the page keep it bounded.
import { redrawnLines } from "./terminal.js";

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
  /** Jupyter's notes on the forms, by media type, such as the width of an image. */
  metadata?: Bundle;
  /** Jupyter's `display_id`, by which any later cell can update this. */
  id?: string;
}

export type Item = Passage | Display;

export interface Output {
  items: Item[];
  /** Whether earlier items were dropped to keep within the limits. */
  clipped: boolean;
}

/** What the worker sends at once. */
export interface Batch extends Output {
  /** Whether the items replace the cell's earlier ones. */
  clears: boolean;
  /** The new contents of earlier displays, by their ids. */
  updates: Map<string, Display>;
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

/** The same object if it has no display to update. */
export function updated(output: Output, updates: Batch["updates"]): Output {
  const items = output.items.map((old) => (isDisplay(old) && updates.get(old.id ?? "")) || old);
  return items.some((item, index) => item !== output.items[index]) ? { ...output, items } : output;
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
      const whole = redrawnLines(item.text);
      const tail = whole.slice(-lines - 1);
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

export function joinOutputs(earlier: Output, later: Batch): Output {
  if (later.clears) return { items: later.items, clipped: later.clipped };
  // Where `later` lost its start, no text from before the gap may run into it.
  const items = earlier.items.filter((item) => !later.clipped || isDisplay(item));
  const joined: Output = { items, clipped: earlier.clipped || later.clipped };
  for (const item of later.items) addItem(joined, item);
  return clip(joined);
}
