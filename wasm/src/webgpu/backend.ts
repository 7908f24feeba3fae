/** Answers the core. wasm/webgpu/requests.cpp is the other end. */
import { SampanError } from "../errors.js";
import type { Core } from "../generated/core.js";
import { dtypes } from "../generated/enums.js";
import type { Connection } from "./batch.js";
import { Block } from "./blocks.js";
import { Gpu } from "./gpu.js";
import { copy } from "./kernels/map.js";
import { ALWAYS, FUSED, REQUIRED } from "./kernels.js";
import { BYTES, count, denseStrides, type View } from "./views.js";

const [FAULT, NO_MEMORY, OTHER_ERROR] = [-1, -2, -3];
/** The places of the fields of `Details`. */
const DETAILS = { whole: 0, real: 8, alarm: 16, isWhole: 20, message: 24, end: 511 };
/** Shaders count elements in 32-bit integers. */
const MOST_ELEMENTS = 2 ** 31 - 2 ** 24;
const NOWHERE = new Block(0);

export class Backend {
  readonly gpu: Gpu;
  /** Whether programs that count GPUs find this one. */
  isVisible = true;
  /**
   * The CPU computes on tensors of up to so many elements, and on float64, while it has their bytes.
   * So sizes and counters cause no read. With 0, the GPU computes all that it can.
   */
  mostOnCpu = 16;
  /** While this is set, reads do not block, and leave a promise here. */
  #laterReads?: Promise<void>[];
  #heap: DataView = new DataView(new ArrayBuffer(0));
  readonly #names = new Map<number, string>();

  constructor(
    private readonly core: Pick<Core, "wasmMemory" | "connectGpu">,
    connection: Connection,
  ) {
    this.gpu = new Gpu(connection);
    core.connectGpu((name, address, words) => this.#answer(name, address, words));
  }

  /** Calls `start`, whose copies to main memory are only queued. Settles when they have arrived. */
  async readLater(start: () => void): Promise<void> {
    const reads: Promise<void>[] = [];
    this.#laterReads = reads;
    try {
      start();
    } finally {
      this.#laterReads = undefined;
    }
    await Promise.all(reads);
  }

  #bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.core.wasmMemory.buffer, address, length);
  }

  #answer(request: number, address: number, words: number): number {
    const { buffer } = this.core.wasmMemory;
    if (this.#heap.buffer !== buffer) this.#heap = new DataView(buffer);
    const heap = this.#heap;
    let at = address;
    const next = () => {
      at += 8;
      return heap.getFloat64(at - 8, true);
    };
    const list = () => {
      const items: number[] = [];
      for (let left = next(); left > 0; left--) items.push(next());
      return items;
    };
    const details = next();
    try {
      const [name, numbers] = [this.#nameAt(request), list()];
      const views: View[] = [];
      while (at < address + 8 * words) views.push(this.#view(next(), next(), list(), list()));
      if (views.length > 0) return Number(this.#runKernel(name, numbers, views));
      const answer = this.#serve(name, numbers);
      return name === "read" || name === "wait" ? this.#reportFault(details) : answer;
    } catch (error) {
      const { message } = error as Error;
      const text = new TextEncoder().encode(message).subarray(0, DETAILS.end - DETAILS.message);
      this.#bytes(details + DETAILS.message, text.length + 1).set([...text, 0]);
      const isFull =
        error instanceof SampanError ? error.kind === "Memory" : /allocation/i.test(message);
      return isFull ? NO_MEMORY : OTHER_ERROR;
    } finally {
      this.gpu.releaseScratch();
    }
  }

  #nameAt(address: number): string {
    let name = this.#names.get(address);
    if (name === undefined) {
      const letters = this.#bytes(address, 32);
      name = String.fromCharCode(...letters.subarray(0, letters.indexOf(0)));
      this.#names.set(address, name);
    }
    return name;
  }

  #view(address: number, code: number, shape: number[], given: number[]): View {
    const dtype = dtypes[code];
    const strides = given.length === shape.length ? given : denseStrides(shape);
    const block = shape.includes(0) ? NOWHERE : this.gpu.memory.find(address);
    return { block, dtype, offset: (address - block.address) / BYTES[dtype], shape, strides };
  }

  #runKernel(name: string, numbers: number[], views: View[]): boolean {
    const isEmpty = ({ block }: View) => block === NOWHERE;
    if (isEmpty(views[name === "scatter" ? 2 : 0]) && !(name in FUSED)) return true;
    if (name === "maxPoolGradient" && isEmpty(views[2])) return this.#clear(views[0]);
    let [largest, isWide, isAtHand] = [0, false, true];
    for (const view of views) {
      if (isEmpty(view) || view.dtype.startsWith("complex")) return false;
      largest = Math.max(largest, count(view.shape));
      isWide ||= view.dtype === "float64";
      isAtHand &&= view.block.isAtHand;
    }
    if (largest > MOST_ELEMENTS || (isWide && name in FUSED)) return false;
    const suitsCpu = isAtHand && this.mostOnCpu > 0 && (isWide || largest <= this.mostOnCpu);
    if (suitsCpu && name in REQUIRED) return false;
    return (REQUIRED[name] ?? FUSED[name] ?? ALWAYS[name])(this.gpu, numbers, views, this.#heap);
  }

  #clear({ block }: View): boolean {
    this.gpu.memory.write(block, 0, new Uint8Array(block.bytes));
    return true;
  }

  #serve(name: string, [first, host, bytes]: number[]): number {
    const { memory, queue } = this.gpu;
    switch (name) {
      case "allocate":
        return memory.allocate(first).address;
      case "allocated":
        return memory.allocated;
      case "reserved":
        return Math.max(memory.pool.reserved, memory.allocated);
      case "count":
        return Number(this.isVisible);
      case "hasF16":
        return Number(queue.abilities.hasF16);
      case "release":
        memory.release(memory.find(first));
        break;
      case "read":
        this.#read(first, host, bytes);
        break;
      case "write":
        if (bytes > 0) this.#write(first, this.#bytes(host, bytes));
        break;
      case "wait":
        if (!memory.fault) memory.wait();
        break;
      case "trim":
        memory.pool.trim();
        queue.flush();
    }
    return 0;
  }

  #read(address: number, host: number, bytes: number): void {
    const { memory, queue } = this.gpu;
    if (bytes === 0) {
      // An empty result may be that of a kernel that met a fault, which reading it must raise.
      if (memory.isUnchecked && queue.connection.readNow && !this.#laterReads) memory.wait();
      return;
    }
    const block = memory.find(address);
    const land = (arrived: Uint8Array) => this.#bytes(host, bytes).set(arrived);
    if (!this.#laterReads) land(memory.read(block, address - block.address, bytes));
    else this.#laterReads.push(memory.readLater(block, address - block.address, bytes).then(land));
  }

  #write(address: number, bytes: Uint8Array): void {
    const { memory } = this.gpu;
    const block = memory.find(address);
    const offset = address - block.address;
    if (block.isAtHand && !block.loss) {
      memory.write(block, offset, bytes);
      return;
    }
    const dtype = (offset | bytes.length) % 4 === 0 ? "int32" : "uint8";
    const part = this.gpu.scratch([bytes.length / BYTES[dtype]], dtype);
    memory.write(part.block, 0, bytes);
    copy(this.gpu, { ...part, block, offset: offset / BYTES[dtype] }, part);
  }

  #reportFault(details: number): number {
    const { fault } = this.gpu.memory;
    if (!fault) return 0;
    this.gpu.memory.fault = undefined;
    const alarm = new Int32Array(fault.buffer)[1];
    for (const field of [DETAILS.whole, DETAILS.real])
      this.#bytes(details + field, 8).set(fault.subarray(8));
    this.#heap.setInt32(details + DETAILS.alarm, Math.abs(alarm), true);
    this.#heap.setInt32(details + DETAILS.isWhole, Number(alarm > 0), true);
    return FAULT;
  }
}
