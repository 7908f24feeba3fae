/** What goes to the GPU in one submission, and what comes back. A worker may lie between. */

/** The bytes between the starts of two dispatches' uniforms, and the most that one may have. */
export const UNIFORM_STEP = 256;
export const UNIFORM_BYTES = 2048;
/** A batch goes out when its uniforms fill this, so that the GPU works while more is queued. */
export const BATCH_BYTES = 128 * UNIFORM_STEP;
/** The buffer in which kernels note a bad element: a flag, its alarm, and its 8 bytes. */
export const FAULT_BUFFER = 0;
export const FAULT_BYTES = 16;

export interface Shader {
  id: number;
  code: string;
  /** One for each of its storage buffers. */
  writes: boolean[];
}

export interface Batch {
  number: number;
  /** After a failure, the batches of its epoch are dropped. */
  epoch: number;
  shaders: Shader[];
  created: [buffer: number, bytes: number][];
  /** These happen before any dispatch. */
  uploads: [buffer: number, bytes: Uint8Array<ArrayBuffer>][];
  /** For each: the shader, the start of its uniforms, its count of workgroups, and its buffers. */
  dispatches: number[];
  uniforms: Uint8Array<ArrayBuffer>;
  destroyed: number[];
  /** Asks for a reply, with these bytes as the dispatches leave them. */
  read?: { buffer: number; start: number; bytes: number };
  /** Asks only whether its buffers could be created, which the GPU need not be idle to tell. */
  isTrial?: boolean;
}

export interface Failure {
  kind: "memory" | "lost" | "error";
  message: string;
  /** The first batch that did not run. */
  batch: number;
}

/** The contents of the fault buffer, and then the bytes that were asked for. */
export type Reply = Uint8Array | Failure;

/** `Adapter` in index.ts describes most of these. */
export interface Abilities {
  name: string;
  isSoftware: boolean;
  hasF16: boolean;
  bufferLimit: number;
  workgroupMemory: number;
}

export interface Connection {
  readonly abilities: Abilities;
  send(batch: Batch): void;
  read(batch: Batch): Promise<Reply>;
  /** Absent where the thread cannot block. */
  readNow?(batch: Batch): Reply;
  close(): void;
}
