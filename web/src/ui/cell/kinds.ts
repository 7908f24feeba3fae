import type { Kind } from "../../model/cell.js";
import { t } from "../../words/index.js";

/** Jupyter's raw cells are kept, but not offered. */
export const OFFERED: Kind[] = ["python", "javascript", "markdown"];

export const nameOf = (kind: Kind): string =>
  ({ python: "Python", javascript: "JavaScript", markdown: "Markdown", raw: t.raw })[kind];
