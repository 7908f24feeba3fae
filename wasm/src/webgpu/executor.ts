/** Owns the device, and runs batches on it in their order. */
import {
  BATCH_BYTES,
  type Batch,
  FAULT_BUFFER,
  FAULT_BYTES,
  type Failure,
  type Reply,
  type Shader,
  UNIFORM_BYTES,
} from "./batch.js";

// Node has no globals for WebGPU's flags.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
const COMPUTE = 4;
const READ = 1;
/** The most workgroups along one dimension. shader.ts counts on in the second. */
const WIDEST = 65_535;
const MOST_BIND_GROUPS = 20_000;
/** Reads up to this size reuse their staging buffers. */
const SMALL_READ = 1 << 16;

interface Pipeline {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

export class Executor {
  readonly #shaders: Shader[] = [];
  readonly #pipelines: Pipeline[] = [];
  readonly #buffers = new Map<number, GPUBuffer>();
  readonly #bindGroups = new Map<string, GPUBindGroup>();
  readonly #staging: GPUBuffer[] = [];
  readonly #uniforms: GPUBuffer;
  readonly #failures = new Map<number, Failure>();
  #loss?: Failure;
  /** Set while batches wait to hear whether an earlier one got its buffers. */
  #backlog?: Promise<unknown>;
  /** Settles when all errors so far are known. */
  #checked: Promise<unknown> = Promise.resolve();

  constructor(readonly device: GPUDevice) {
    const size = BATCH_BYTES + 2 * UNIFORM_BYTES;
    this.#uniforms = device.createBuffer({ size, usage: UNIFORM | COPY_DST });
    this.#create(FAULT_BUFFER, FAULT_BYTES);
    device.lost.then(({ message }) => {
      this.#loss = { kind: "lost", message, batch: 0 };
    });
  }

  /** Submits the batch, at once if it can. Settles with its reply, if it asks for one. */
  run(batch: Batch): Promise<Reply | undefined> {
    const isRisky = batch.created.length > 0 || batch.shaders.length > 0;
    if (!this.#backlog && !isRisky) return this.#finish(batch, this.#submit(batch));
    // A device drops a submission that fails and runs the next, which would spoil the weights.
    const submitted = (async () => {
      if (this.#backlog) await this.#backlog;
      if (isRisky) await this.#watch(batch, () => this.#prepare(batch));
      return this.#submit(batch);
    })();
    const backlog = submitted.then(() => {
      if (this.#backlog === backlog) this.#backlog = undefined;
    });
    this.#backlog = backlog;
    return submitted.then((staging) => this.#finish(batch, staging));
  }

  #failureFor({ epoch }: Batch): Failure | undefined {
    return this.#loss ?? this.#failures.get(epoch);
  }

  /** Runs `work`, and notes the first error that it causes as the batch's failure. */
  #watch(batch: Batch, work: () => void): Promise<unknown> {
    const fail = (kind: Failure["kind"], error: { message: string } | null) => {
      if (!error || this.#failures.has(batch.epoch)) return;
      this.#failures.set(batch.epoch, { kind, message: error.message, batch: batch.number });
    };
    const filters = ["out-of-memory", "internal", "validation"] as const;
    for (const filter of filters) this.device.pushErrorScope(filter);
    try {
      work();
    } catch (error) {
      fail("error", error as Error);
    }
    const popped = filters.map(() => this.device.popErrorScope().catch((error: Error) => error));
    this.#checked = Promise.all([this.#checked, ...popped]).then(([, invalid, internal, full]) => {
      fail("memory", full);
      fail("error", internal ?? invalid);
    });
    return this.#checked;
  }

  #create(id: number, size: number): void {
    this.#buffers.set(id, this.device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST }));
  }

  #buffer(id: number): GPUBuffer {
    return this.#buffers.get(id) as GPUBuffer;
  }

  #prepare(batch: Batch): void {
    if (this.#failureFor(batch)) return;
    for (const [id, size] of batch.created) this.#create(id, size);
    for (const shader of batch.shaders) {
      this.#shaders[shader.id] = shader;
      this.#pipelines[shader.id] = this.#compile(shader);
    }
  }

  #compile({ code, writes }: Shader): Pipeline {
    const { device } = this;
    const buffers: GPUBufferBindingLayout[] = [
      { type: "uniform", hasDynamicOffset: true },
      ...writes.map((does) => ({ type: does ? "storage" : "read-only-storage" }) as const),
    ];
    const layout = device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE, buffer })),
    });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code }) },
    });
    return { pipeline, layout };
  }

  #bindGroup(shader: number, buffers: number[]): GPUBindGroup {
    const key = `${shader} ${buffers}`;
    let group = this.#bindGroups.get(key);
    if (!group) {
      const resources = buffers.map((id) => ({ buffer: this.#buffer(id) }));
      group = this.device.createBindGroup({
        layout: this.#pipelines[shader].layout,
        entries: [{ buffer: this.#uniforms, size: UNIFORM_BYTES }, ...resources].map(
          (resource, binding) => ({ binding, resource }),
        ),
      });
      if (this.#bindGroups.size === MOST_BIND_GROUPS) this.#bindGroups.clear();
      this.#bindGroups.set(key, group);
    }
    return group;
  }

  /** Gives the buffer that the reply will be in. */
  #submit(batch: Batch): GPUBuffer | undefined {
    let staging: GPUBuffer | undefined;
    if (!this.#failureFor(batch) && !batch.isTrial) {
      this.#watch(batch, () => {
        const { queue } = this.device;
        for (const [id, bytes] of batch.uploads) queue.writeBuffer(this.#buffer(id), 0, bytes);
        queue.writeBuffer(this.#uniforms, 0, batch.uniforms);
        const encoder = this.device.createCommandEncoder();
        this.#dispatch(encoder.beginComputePass(), batch.dispatches);
        if (batch.read) staging = this.#stage(encoder, batch.read);
        queue.submit([encoder.finish()]);
      });
    }
    for (const id of batch.destroyed) {
      this.#buffers.get(id)?.destroy();
      this.#buffers.delete(id);
    }
    if (batch.destroyed.length > 0) this.#bindGroups.clear();
    return staging;
  }

  #dispatch(pass: GPUComputePassEncoder, words: number[]): void {
    for (let at = 0; at < words.length; ) {
      const [shader, uniforms, groups] = [words[at++], words[at++], words[at++]];
      const buffers = words.slice(at, at + this.#shaders[shader].writes.length);
      at += buffers.length;
      pass.setPipeline(this.#pipelines[shader].pipeline);
      pass.setBindGroup(0, this.#bindGroup(shader, buffers), [uniforms]);
      const rows = Math.ceil(groups / WIDEST);
      pass.dispatchWorkgroups(Math.ceil(groups / rows), rows);
    }
    pass.end();
  }

  #stage(encoder: GPUCommandEncoder, read: NonNullable<Batch["read"]>): GPUBuffer {
    const size = Math.max(FAULT_BYTES + read.bytes, SMALL_READ);
    const staging =
      (size === SMALL_READ && this.#staging.pop()) ||
      this.device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    const fault = this.#buffer(FAULT_BUFFER);
    encoder.copyBufferToBuffer(fault, 0, staging, 0, FAULT_BYTES);
    encoder.clearBuffer(fault);
    encoder.copyBufferToBuffer(
      this.#buffer(read.buffer),
      read.start,
      staging,
      FAULT_BYTES,
      read.bytes,
    );
    return staging;
  }

  async #finish(batch: Batch, staging?: GPUBuffer): Promise<Reply | undefined> {
    if (batch.isTrial) return this.#failureFor(batch) ?? new Uint8Array();
    if (!batch.read) return;
    const size = FAULT_BYTES + batch.read.bytes;
    const mapped = staging?.mapAsync(READ, 0, size).catch((error: Error) => error);
    const [error] = await Promise.all([mapped, this.#checked]);
    const failure = this.#failureFor(batch);
    if (failure || error || !staging) {
      staging?.destroy();
      // A mapping fails for a lost device before the device says so.
      return failure ?? { kind: "lost", message: error?.message ?? "", batch: 0 };
    }
    const bytes = new Uint8Array(staging.getMappedRange(0, size).slice(0));
    staging.unmap();
    if (staging.size === SMALL_READ) this.#staging.push(staging);
    else staging.destroy();
    return bytes;
  }
}
