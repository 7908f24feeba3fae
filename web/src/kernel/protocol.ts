// The messages between the page and the worker that runs its cells.
import type { Output } from "./output.js";

export type Language = "python" | "javascript";
export type Dialect = 2 | 3;

export interface Job {
  language: Language;
  source: string;
  /** The number shown beside the cell, by which errors name it. */
  count: number;
}

export interface Failure {
  text: string;
  /** The innermost line of the cell itself that led to the error. */
  line?: number | null;
}

export interface Outcome {
  /** The last expression, as text. */
  value?: string;
  error?: Failure;
}

export type Request =
  /** The page sets `stop[0]` to 1 to interrupt. That crosses over only if the memory is shared. */
  | { type: "start"; site: string; stop: Int32Array }
  | { type: "dialect"; dialect: Dialect }
  | { type: "run"; job: Job };

export type Report =
  | { type: "ready" }
  | { type: "output"; output: Output }
  | { type: "done"; outcome: Outcome }
  | { type: "dead"; reason: string };
