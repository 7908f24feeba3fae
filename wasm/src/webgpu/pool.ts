/** The GPU's buffers. One that is released waits for the next request of about its size. */
import { FAULT_BUFFER } from "./batch.js";
import type { Queue } from "./queue.js";

export interface Buffer {
  readonly id: number;
  readonly bytes: number;
  /** The last batch that used it. */
  batch: number;
}

const SMALLEST = 256;
/** An idle buffer that so many batches have not used may be destroyed. */
const STALE = 32;

export class Pool {
  /** The bytes of all buffers. */
  reserved = 0;
  count = 0;
  #used = 0;
  #peak = 0;
  #lastId = FAULT_BUFFER;
  /** By size, with the one that was released last at the end. */
  readonly #idle = new Map<number, Buffer[]>();

  constructor(private readonly queue: Queue) {}

  /**
   * Gives none if the GPU is full. An upload comes before its batch's dispatches, so it needs a buffer
   * that they do not use.
   */
  take(wanted: number, isForUpload: boolean): Buffer | undefined {
    const step = Math.max(2 ** (29 - Math.clz32(wanted)), SMALLEST);
    const bytes = Math.min(Math.ceil(wanted / step) * step, this.queue.abilities.bufferLimit);
    const idle = this.#idle.get(bytes) ?? [];
    const at = isForUpload
      ? idle.findIndex(({ batch }) => batch < this.queue.batch)
      : idle.length - 1;
    const buffer = at >= 0 ? idle.splice(at, 1)[0] : this.#create(bytes);
    if (buffer) this.#used += bytes;
    this.#peak = Math.max(this.#peak, this.#used);
    return buffer;
  }

  #create(bytes: number): Buffer | undefined {
    if (this.reserved - this.#used > this.#peak) this.trim(this.queue.batch - STALE);
    const id = ++this.#lastId;
    if (!this.queue.create(id, bytes)) return void this.queue.destroy(id);
    this.reserved += bytes;
    this.count++;
    return { id, bytes, batch: 0 };
  }

  give(buffer: Buffer): void {
    this.#used -= buffer.bytes;
    const same = this.#idle.get(buffer.bytes);
    if (same) same.push(buffer);
    else this.#idle.set(buffer.bytes, [buffer]);
  }

  /** Destroys the idle buffers that no batch has used after `last`. */
  trim(last = Infinity): void {
    for (const [bytes, idle] of this.#idle) {
      for (const { id } of idle.filter(({ batch }) => batch <= last)) {
        this.queue.destroy(id);
        this.reserved -= bytes;
        this.count--;
      }
      this.#idle.set(
        bytes,
        idle.filter(({ batch }) => batch > last),
      );
    }
  }
}
