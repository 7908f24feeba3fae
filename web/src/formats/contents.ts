import type { Dialect } from "../kernel/protocol.js";
import type { Cell, Metadata } from "../model/cell.js";
import { t } from "../words/index.js";

/** What every format is read into. */
export interface Contents {
  cells: Cell[];
  dialect: Dialect;
  /** Jupyter's, and that of other tools. */
  metadata: Metadata;
}

export const MAX_BYTES = 50 * 2 ** 20;
const MAX_CELLS = 2000;

export const contentsOf = (cells: Cell[]): Contents => ({ cells, dialect: 3, metadata: {} });

export function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new Error(t.tooLarge);
}

/** Only for what comes from outside: a notebook that has grown here must always open again. */
export function checkCellCount(count: number): void {
  if (count > MAX_CELLS) throw new Error(t.tooManyCells(count, MAX_CELLS));
}
