/** Where the bytes of each block are, and how they move between main memory and the GPU. */
import { SampanError } from "../errors.js";
import { type Batch, FAULT_BUFFER, FAULT_BYTES, type Failure, type Reply } from "./batch.js";
import { AddressSpace, type Block } from "./blocks.js";
import { type Buffer, Pool } from "./pool.js";
import type { Queue } from "./queue.js";

/** A block up to this size keeps its copy in main memory, since a program may soon read it again. */
const MOST_MIRRORED = 4096;

export const BLOCKING_READ =
  "this thread cannot wait for the GPU's values; await itemAsync(), dataAsync(), toArrayAsync() " +
  "or cpuAsync(), or run in a worker of an isolated page";

function errorFor({ kind, message }: Failure): SampanError {
  const [reason] = message.split("\n");
  if (kind === "memory") {
    return new SampanError(
      "Memory",
      "the GPU was out of memory, so what was queued from then on is lost",
    );
  }
  return kind === "lost"
    ? new SampanError("Runtime", `the GPU was lost, and its tensors with it (${reason})`)
    : new SampanError("Runtime", `the GPU refused its work (${message})`);
}

export class Memory {
  readonly pool: Pool;
  /** The bytes of all blocks that the core holds. */
  allocated = 0;
  /** Whether a kernel has been queued since the last read that may meet a bad element. */
  isUnchecked = false;
  /** The fault buffer, if a read has found it raised and the core has not heard yet. */
  fault?: Uint8Array;
  /** Set while the device is lost. */
  loss?: SampanError;
  readonly #addresses = new AddressSpace();

  constructor(private readonly queue: Queue) {
    this.pool = new Pool(queue);
  }

  /** The size of a block for so many bytes, which is that of whole elements and words. */
  sizeFor(bytes: number): number {
    const size = Math.max(Math.ceil(bytes / 16), 1) * 16;
    const limit = this.queue.abilities.bufferLimit;
    if (size <= limit) return size;
    throw new SampanError("Memory", `a tensor on this GPU may have ${limit} bytes, got ${bytes}`);
  }

  allocate(bytes: number): Block {
    const block = this.#addresses.take(this.sizeFor(bytes));
    if (!block) {
      const reason = `${bytes} bytes are needed, and tensors hold ${this.allocated} of at most 4 GiB`;
      throw new SampanError("Memory", `the GPU is out of memory: ${reason}`);
    }
    this.allocated += block.bytes;
    return block;
  }

  find(address: number): Block {
    return this.#addresses.find(address);
  }

  release(block: Block): void {
    this.dropBuffer(block);
    block.host = block.loss = undefined;
    this.allocated -= block.bytes;
    this.#addresses.give(block);
  }

  dropBuffer(block: Block): void {
    if (block.buffer) this.pool.give(block.buffer);
    block.buffer = undefined;
  }

  /** The buffer that has the block's bytes when the batch's next dispatch runs. */
  onDevice(block: Block): Buffer {
    if (this.loss || block.loss) throw this.loss ?? block.loss;
    if (!block.buffer) {
      block.buffer = this.#bufferFor(block);
      block.needs = this.queue.batch;
      if (block.host) {
        const keeps = block.bytes <= MOST_MIRRORED;
        this.queue.upload(block.buffer.id, keeps ? block.host.slice() : block.host);
        if (!keeps) block.host = undefined;
      }
    }
    block.buffer.batch = this.queue.batch;
    return block.buffer;
  }

  /** For a block that is at hand, or one whose other bytes do not matter. */
  write(block: Block, start: number, bytes: Uint8Array): void {
    block.host ??= new Uint8Array(block.bytes);
    block.host.set(bytes, start);
    block.loss = undefined;
    this.dropBuffer(block);
  }

  /** The bytes, which last until the next read. A block that was never written may give fewer. */
  read(block: Block, start: number, bytes: number): Uint8Array {
    if (block.loss) throw block.loss;
    if (block.isAtHand) return block.host?.subarray(start, start + bytes) ?? new Uint8Array();
    if (block.bytes > MOST_MIRRORED) return this.#readNow(block, start, bytes);
    const whole = this.#readNow(block, 0, block.bytes);
    // What follows a bad element is not kept, so that it is not read later with no error.
    if (!this.fault) block.host = whole.slice();
    return whole.subarray(start, start + bytes);
  }

  /** The same bytes, as they are now. */
  async readLater(block: Block, start: number, bytes: number): Promise<Uint8Array> {
    if (block.isAtHand && !this.isUnchecked) return this.read(block, start, bytes).slice();
    const batch = this.#batchFor(block, start, bytes);
    return this.#open(batch, await this.queue.connection.read(batch), start, bytes);
  }

  /** Blocks until all queued work is done. */
  wait(): void {
    this.#readNow(undefined, 0, 0);
  }

  /** Forgets what depends on the batches from `first` on. Copies in main memory live on. */
  forget(first: number, loss: SampanError): void {
    // What has been gathered since goes out in the old epoch, for the buffers that it destroys.
    this.queue.flush();
    this.queue.epoch++;
    for (const block of this.#addresses.blocks) {
      if (!block.buffer || block.needs < first) continue;
      this.dropBuffer(block);
      if (!block.host) block.loss = loss;
    }
    this.pool.trim();
  }

  #bufferFor({ bytes, host }: Block): Buffer {
    const buffer = this.pool.take(bytes, host !== undefined);
    if (buffer) return buffer;
    this.pool.trim();
    this.wait();
    const second = this.pool.take(bytes, host !== undefined);
    if (second) return second;
    const reason = `${bytes} bytes are needed, and it already holds ${this.pool.reserved}`;
    throw new SampanError("Memory", `the GPU is out of memory: ${reason}`);
  }

  #readNow(block: Block | undefined, start: number, bytes: number): Uint8Array {
    const { connection } = this.queue;
    if (!connection.readNow) throw new SampanError("Runtime", BLOCKING_READ);
    const batch = this.#batchFor(block, start, bytes);
    return this.#open(batch, connection.readNow(batch), start, bytes);
  }

  /** WebGPU copies whole words. */
  #batchFor(block: Block | undefined, start: number, bytes: number): Batch {
    if (this.loss) throw this.loss;
    const buffer = block ? this.onDevice(block).id : FAULT_BUFFER;
    const first = start - (start % 4);
    this.isUnchecked = false;
    return this.queue.close({
      buffer,
      start: first,
      bytes: Math.ceil((start + bytes - first) / 4) * 4,
    });
  }

  #open(batch: Batch, reply: Reply, start: number, bytes: number): Uint8Array {
    if ("kind" in reply) {
      const error = errorFor(reply);
      if (batch.epoch === this.queue.epoch) {
        this.forget(reply.batch, error);
        if (reply.kind === "lost") this.loss = error;
      }
      throw error;
    }
    if (reply[0] !== 0) this.fault ??= reply.slice(0, FAULT_BYTES);
    const first = FAULT_BYTES + (start % 4);
    return reply.subarray(first, first + bytes);
  }
}
