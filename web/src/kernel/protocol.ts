// The messages between the page and the worker that runs its cells.
import type { Bundle, Output } from "./output.js";
import type { Element } from "./picture.js";

export type Language = "python" | "javascript";
export type Dialect = 2 | 3;

export interface Job {
  language: Language;
  source: string;
  /** The number shown beside the cell, by which errors name it. */
  count: number;
  /** An exercise's calls of `expect`, to run if the cell succeeds. */
  check?: string;
}

export interface Failure {
  /** The type of the error, and what it says. */
  name: string;
  message: string;
  /** The whole report, with the lines that led to it. */
  text: string;
  /** The innermost line of the cell itself that led to the error, counted from 1. */
  line?: number | null;
  /** The character to blame on that line, in code points from 1. */
  column?: number;
  /** The whole cell as it should be. */
  repair?: { reason: "punctuation" | "load_boston"; source: string };
}

/** The first `expect` of an exercise that does not hold. */
export interface Mistake {
  /** The expression that was looked at. */
  subject: string;
  aspect: "missing" | "error" | "type" | "shape" | "dtype" | "value";
  /** Short, and in no human language: `[2, 3]`, `int64`, `Tensor`. */
  got: string;
  wanted: string;
}

export interface Outcome {
  /** The last expression. */
  value?: Bundle;
  error?: Failure;
  /** Only where there was a check. Null if the answer is right. */
  mistake?: Mistake | null;
}

export interface Completion {
  label: string;
  type: "function" | "class" | "namespace" | "property" | "variable" | "keyword";
}

export interface LiveTensor {
  name: string;
  /** Null for a layer, which stands for all its parameters. */
  shape: number[] | null;
  /** For a layer, its class. */
  dtype: string;
  bytes: number;
}

/** What the page can ask between cells. `before` is a cell's text up to the cursor. */
export interface Questions {
  /** What may replace the name, or the start of one, that `before` ends in. */
  complete(language: Language, before: string): Completion[];
  /** The call whose brackets `before` ends inside, as `name(parameters)`. */
  signature(before: string): { signature: string; doc: string } | null;
  /** The variables that hold tensors or layers, and all that the core holds. */
  tensors(): { named: LiveTensor[]; count: number; bytes: number };
  /**
   * The elements from the position `start` on: one plane, and at most WINDOW along each of the last
   * two axes. Null if the kernel no longer has the tensor as it was shown.
   */
  window(source: string, start: number[]): Element[] | null;
  /** A pad's probability for each class, given 28 × 28 pixels from 0 to 1. Null if it is gone. */
  guess(source: string, pixels: number[]): { scores: number[] } | { error: string } | null;
  /** The files in the working folder, and below it. */
  files(): { path: string; size: number }[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, bytes: Uint8Array): void;
  removeFile(path: string): void;
}

export type Request =
  /** The page sets `stop[0]` to 1 to interrupt. That crosses over only if the memory is shared. */
  | { type: "start"; site: string; stop: Int32Array }
  | { type: "dialect"; dialect: Dialect }
  /** Without shared memory, the page interrupts by revoking `ticket`, the URL of a blob. */
  | { type: "run"; job: Job; ticket?: string }
  | { type: "ask"; id: number; question: keyof Questions; args: unknown[] };

export type Report =
  /** How much of the start is done, from 0 to 1. */
  | { type: "progress"; fraction: number }
  | { type: "ready" }
  | { type: "output"; output: Output }
  | { type: "done"; outcome: Outcome }
  | { type: "answer"; id: number; answer?: unknown; error?: string }
  | { type: "dead"; reason: string };
