import { noOutput, type Output } from "../kernel/output.js";
import type { Language, Outcome } from "../kernel/protocol.js";

export type Kind = Language | "markdown";

export interface Cell {
  readonly id: number;
  kind: Kind;
  source: string;
  /** Whether a Markdown cell shows its source. */
  editing: boolean;
  /** The cell's place in the order of running. */
  count?: number;
  output: Output;
  outcome: Outcome;
  /** The line to mark in the editor. It holds only while the source is the one that failed. */
  failedLine?: number;
}

let lastId = 0;

export function newCell(kind: Kind, source = ""): Cell {
  return { id: ++lastId, kind, source, editing: source === "", output: noOutput(), outcome: {} };
}

export function clearResults(cell: Cell): void {
  Object.assign(cell, { count: undefined, output: noOutput(), outcome: {}, failedLine: undefined });
}
