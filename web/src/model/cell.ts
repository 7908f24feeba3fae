import { noOutput, type Output } from "../kernel/output.js";
import type { Language, Outcome } from "../kernel/protocol.js";
import { newToken } from "./token.js";

export type Kind = Language | "markdown" | "raw";
export type Metadata = Record<string, unknown>;

export interface Cell {
  /** Unique within its notebook, and fit to be a Jupyter cell's id. */
  readonly id: string;
  kind: Kind;
  source: string;
  /** Whether a Markdown cell shows its source. */
  editing: boolean;
  /** The cell's place in the order of running. */
  count?: number;
  output: Output;
  outcome: Outcome;
  /** The source that gave the outcome. An error's marks and repair hold only for it. */
  ranSource?: string;
  /**
   * The check of the course's exercise that this cell answers. It only names the exercise, so that
   * no notebook can bring a check of its own, which would be code that runs unseen.
   */
  exercise?: string;
  /** What came with the cell from a file, to go back as it came. `outputs` last until a run. */
  kept: { metadata?: Metadata; attachments?: Record<string, Metadata>; outputs?: unknown[] };
}

export function newCell(kind: Kind, source = "", id = newToken()): Cell {
  return { id, kind, source, editing: source === "", output: noOutput(), outcome: {}, kept: {} };
}

export const isCode = (kind: Kind): kind is Language => kind === "python" || kind === "javascript";

export function clearResults(cell: Cell): void {
  Object.assign(cell, { count: undefined, output: noOutput(), outcome: {}, ranSource: undefined });
  cell.kept.outputs = undefined;
}
