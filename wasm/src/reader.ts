/** Reads a stream of bytes into tensors, a chunk at a time. */
import { bytesOf } from "./bridge.js";
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";
import { $concat, $uninitialized } from "./generated/ops.js";
import type { Tensor } from "./tensor.js";

export type ByteStream = ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

const CHUNK = 1 << 20;

/**
 * A chunk stays valid until the one after the next is asked for. Leaving the loop early cancels the
 * stream. Safari's streams are not iterable themselves.
 */
export async function* chunksOf(stream: ByteStream): AsyncGenerator<Uint8Array> {
  if (!("getReader" in stream)) return yield* stream;
  const filler = bufferFiller(stream);
  const reader = filler ?? stream.getReader();
  const buffers = filler ? [new ArrayBuffer(CHUNK), new ArrayBuffer(CHUNK)] : [];
  try {
    for (;;) {
      const { done, value } = await reader.read(new Uint8Array(buffers.shift() as ArrayBuffer));
      if (done) return;
      if (filler) buffers.push(value.buffer as ArrayBuffer);
      yield value;
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/**
 * A reader that fills the caller's buffers, which a response or a file has. Chromium would free new
 * ones only after 150 MB or so. Node frees them soon enough.
 */
function bufferFiller(stream: ReadableStream): ReadableStreamBYOBReader | undefined {
  try {
    return "process" in globalThis ? undefined : stream.getReader({ mode: "byob" });
  } catch {
    return undefined;
  }
}

export class ByteReader {
  /** How many bytes have been read. */
  position = 0;
  private unread: Uint8Array = new Uint8Array();

  constructor(
    private readonly chunks: AsyncGenerator<Uint8Array>,
    private readonly likelyLength = 0,
  ) {}

  /** The next few bytes, or all that are left. They stay to be read. */
  async peek(size: number): Promise<Uint8Array> {
    while (this.unread.length < size) {
      // A copy, since a stream may use its buffer again.
      const before = new Uint8Array(this.unread);
      const chunk = await this.next();
      this.unread = chunk ? joined(before, chunk) : before;
      if (!chunk) break;
    }
    return this.unread.subarray(0, size);
  }

  /** The next `size` bytes as a tensor that the caller frees, or null if the stream ends first. */
  async read(size: number): Promise<Tensor | null> {
    const tensor = await this.readUpTo(size);
    if (tensor.size === size) return tensor;
    tensor.dispose();
    return null;
  }

  /** All that is left. It takes twice its size for a moment, unless that is the likely length. */
  async rest(): Promise<Tensor> {
    const parts: Tensor[] = [];
    try {
      do {
        parts.push(await this.readUpTo(Math.max(this.likelyLength - this.position, 0) || CHUNK));
      } while ((await this.peek(1)).length > 0);
      return parts.length === 1 ? (parts.pop() as Tensor) : $concat(parts);
    } finally {
      for (const part of parts) part.dispose();
      await this.close();
    }
  }

  async close(): Promise<void> {
    await this.chunks.return(undefined);
  }

  private async readUpTo(size: number): Promise<Tensor> {
    const tensor = $uninitialized([size], "uint8");
    let done = 0;
    try {
      while (done < size) {
        const chunk = this.unread.length > 0 ? this.unread : await this.next();
        if (!chunk) break;
        const part = chunk.subarray(0, size - done);
        bytesOf(tensor.handle).set(part, done);
        this.unread = chunk.subarray(part.length);
        this.position += part.length;
        done += part.length;
      }
      return done === size ? tensor : tensor.narrow(0, 0, done);
    } finally {
      if (done < size) tensor.dispose();
    }
  }

  private async next(): Promise<Uint8Array | undefined> {
    const { done, value } = await this.chunks.next();
    if (done) return undefined;
    if (classOf(value) === "Uint8Array") return value;
    throw new SampanError("Type", `deserialize: a stream must give bytes, got ${classOf(value)}`);
  }
}

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  if (first.length === 0) return second;
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
