/** Gathers work into batches. */
import {
  type Abilities,
  BATCH_BYTES,
  type Batch,
  type Connection,
  type Shader,
  UNIFORM_BYTES,
  UNIFORM_STEP,
} from "./batch.js";

/** A batch also goes out when its uploads hold this much of main memory. */
const MOST_UPLOADED = 64 << 20;

/** A new buffer of this size is worth a wait, to hear whether the GPU had room for it. */
const LEAST_TRIED = 1 << 20;

type Work = Pick<Batch, "shaders" | "created" | "uploads" | "dispatches" | "destroyed">;

const noWork = (): Work => ({
  shaders: [],
  created: [],
  uploads: [],
  dispatches: [],
  destroyed: [],
});

export class Queue {
  /** The number of the batch that is being gathered. */
  batch = 1;
  epoch = 0;
  readonly counts = { submissions: 0, dispatches: 0, reads: 0, shaders: 0 };
  /** The next dispatch's uniforms go here, from `uniformsAt` on. */
  readonly uniforms = new DataView(new ArrayBuffer(BATCH_BYTES + UNIFORM_BYTES));
  uniformsAt = 0;
  #work = noWork();
  #uploaded = 0;

  constructor(public connection: Connection) {}

  get abilities(): Abilities {
    return this.connection.abilities;
  }

  compile(shader: Omit<Shader, "id">): number {
    this.#work.shaders.push({ ...shader, id: this.counts.shaders });
    return this.counts.shaders++;
  }

  /** False if there is no room, where that can be known at once. Otherwise the next read tells. */
  create(buffer: number, bytes: number): boolean {
    const created: Batch["created"] = [[buffer, bytes]];
    if (bytes < LEAST_TRIED || !this.connection.readNow) {
      this.#work.created.push(...created);
      return true;
    }
    // In an epoch of its own, its failure drops no other work.
    const trial = {
      ...noWork(),
      created,
      number: 0,
      epoch: -buffer,
      uniforms: new Uint8Array(),
      isTrial: true,
    };
    const reply = this.connection.readNow(trial);
    return !("kind" in reply && reply.kind === "memory");
  }

  destroy(buffer: number): void {
    this.#work.destroyed.push(buffer);
  }

  /** Takes `bytes` over. */
  upload(buffer: number, bytes: Uint8Array<ArrayBuffer>): void {
    this.#work.uploads.push([buffer, bytes]);
    this.#uploaded += bytes.length;
  }

  dispatch(shader: number, groups: number, buffers: number[], uniformsEnd: number): void {
    this.#work.dispatches.push(shader, this.uniformsAt, groups, ...buffers);
    this.uniformsAt = Math.ceil(uniformsEnd / UNIFORM_STEP) * UNIFORM_STEP;
    this.counts.dispatches++;
    if (this.uniformsAt >= BATCH_BYTES || this.#uploaded >= MOST_UPLOADED) this.flush();
  }

  flush(): void {
    this.connection.send(this.close());
  }

  /** Ends the batch, and gives it for the caller to send. */
  close(read?: Batch["read"]): Batch {
    const uniforms = new Uint8Array(this.uniforms.buffer.slice(0, this.uniformsAt));
    const batch = { ...this.#work, number: this.batch++, epoch: this.epoch, uniforms, read };
    this.#work = noWork();
    this.uniformsAt = this.#uploaded = 0;
    this.counts.submissions++;
    if (read) this.counts.reads++;
    return batch;
  }
}
