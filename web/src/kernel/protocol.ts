// The messages between the page and the worker that runs its cells.
import type { Batch, Bundle } from "./output.js";
import type { Element } from "./picture.js";

export type Language = "python" | "javascript";
export type Dialect = 2 | 3;

export interface Job {
  language: Language;
  source: string;
  /** The number shown beside the cell, by which errors name it. */
  count: number;
  dialect: Dialect;
  /** Where the working folder lies in its course, as in "ch1/". A kernel's jobs all have the same. */
  place: string;
  /** What has to change in the working folder first. */
  files: FileChange[];
  exercise?: Check;
}

export interface Check {
  /** An exercise's calls of `expect`, to run if the cell succeeds. */
  check: string;
  /** The variables that the cell has to make itself. Their earlier values are hidden from it. */
  names: string[];
}

/** A file of the site, which is downloaded when code opens it. */
export interface Hosted {
  url: string;
  size: number;
}

export interface FileChange {
  /** From the working folder, so perhaps with "../". That of an empty folder ends in "/". */
  path: string;
  /** Both are absent if the file is removed. */
  blob?: Blob;
  hosted?: Hosted;
  /** Whether the same run of a cell has changed this file before. */
  again?: boolean;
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
  /** The expression that was looked at, unless the learner is not meant to see it. */
  subject: string;
  aspect: "missing" | "error" | "type" | "shape" | "dtype" | "value";
  /** Short, and in no human language: `[2, 3]`, `int64`, `Tensor`. */
  got: string;
  wanted: string;
  /** The lesson's own words for it, in English and Chinese. */
  say?: [en: string, zh: string];
}

export interface Outcome {
  /** The last expression. */
  value?: Bundle;
  /** As that of a display. */
  metadata?: Bundle;
  error?: Failure;
  /** Only where there was a check. Null if the answer is right. */
  mistake?: Mistake | null;
}

/** What `input()` or `getpass()` asks. */
export interface Prompt {
  text: string;
  isSecret: boolean;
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
  /** The plain code for a Python transcript with prompts. Null for any other text. */
  transcribed(pasted: string): string | null;
}

/** Empty while the GPU is off. */
export interface GpuState {
  /** The adapter that is in use. */
  name?: string;
  isSoftware?: boolean;
  /** Why it could not be turned on. */
  problem?: string;
}

export interface Sandbox {
  /** The files that Python starts from, by their URLs. */
  copies: Map<string, Uint8Array<ArrayBuffer>>;
  /** The frame adds these, for the answer to the worker's first request for another file. */
  tickets: string[];
}

export interface Start {
  type: "start";
  site: string;
  sandbox?: Sandbox;
  /** Where memory can be shared, the page sets `flag[0]` to 1 to interrupt. */
  flag?: Int32Array;
  /** Elsewhere it revokes this URL of a blob. */
  ticket?: string;
  /** Where memory can be shared, keyboard.ts passes lines through this. */
  lines?: Int32Array;
}

export type Request =
  | Start
  | { type: "run"; job: Job }
  | { type: "gpu"; isOn: boolean }
  /** Follows each interrupt, with the next ticket. It is answered once nothing runs. */
  | { type: "stop"; ticket?: string }
  /** Answers `input`, with no line after Stop. It reaches the worker by other means. */
  | { type: "line"; line?: string }
  | { type: "ask"; id: number; question: keyof Questions; args: unknown[] };

/** What the worker tells of its own accord, by name. */
export interface Reports {
  /** How much of the start is done, from 0 to 1. */
  progress(fraction: number): void;
  ready(): void;
  /** The package that is being loaded, and how much of that is done. With no name, all is. */
  installing(name?: string, fraction?: number): void;
  /** The cell held pasted text, and this plain code runs in its place. */
  source(source: string): void;
  output(batch: Batch): void;
  /** The worker waits, until the page sends a line or none. */
  input(prompt: Prompt): void;
  files(changes: FileChange[]): void;
  /** With the dialect, if the cell has chosen another. */
  done(outcome: Outcome, dialect?: Dialect): void;
  gpu(state: GpuState): void;
  /** Whether timers or tasks that cells started are still going. */
  background(busy: boolean): void;
  stopped(): void;
  answer(id: number, reply: Reply): void;
  /** The kernel could not start, or cannot go on. */
  dead(reason: string): void;
}

export interface Reply {
  answer?: unknown;
  error?: string;
}

export type Report = {
  [Name in keyof Reports]: [Name, ...Parameters<Reports[Name]>];
}[keyof Reports];
