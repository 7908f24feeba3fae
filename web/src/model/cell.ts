import { noOutput, type Output } from "../kernel/output.js";
import type { Language, Outcome } from "../kernel/protocol.js";
import { newToken } from "./token.js";

export type Kind = Language | "markdown" | "raw";
export type Metadata = Record<string, unknown>;

export interface Cell {
  /** Unique within its notebook, and fit to be a Jupyter cell's id. */
  id: string;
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
   * The start of the check of the course's exercise that this cell answers. It only names the
   * exercise, so that no notebook can bring a check of its own, which would be code that runs unseen.
   */
  exercise?: string;
  /** The source that last passed that check. */
  passed?: string;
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

export function withoutResults(cell: Cell): Cell {
  const copy = { ...cell, kept: { ...cell.kept }, passed: undefined };
  clearResults(copy);
  return copy;
}

export const hasPassed = ({ source, passed }: Cell): boolean => source === passed;

/** An error leaves a pass standing, since it may only mean that the cells above have not run. */
export function recordOutcome(cell: Cell, outcome: Outcome): void {
  cell.outcome = outcome;
  if (outcome.mistake === null) cell.passed = cell.ranSource;
  else if (outcome.mistake && cell.passed === cell.ranSource) cell.passed = undefined;
}
