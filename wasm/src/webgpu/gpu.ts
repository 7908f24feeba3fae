/** What kernels use: memory for their passes, and the launch of a shader. */
import { type Connection, FAULT_BUFFER } from "./batch.js";
import { Block } from "./blocks.js";
import { Memory } from "./memory.js";
import { Queue } from "./queue.js";
import { type Operand, shaderOf, type Uniforms } from "./shader.js";
import { BYTES, count, denseStrides, type Element, type Sizes, type View } from "./views.js";

export type Views = Record<string, View>;

/** What a shader works on. */
export interface Arguments extends Uniforms {
  reads: Views;
  /** These may be read too. */
  writes: Views;
  /** The number with which it may `raise` a bad element. */
  alarm?: number;
  /** Whether it changes a tensor in place, which after a failure keeps its earlier elements. */
  commits?: boolean;
}

/** Gives a kernel's code. Each is compiled once for each value of its settings. */
export type Template<Settings> = (settings: Settings) => string;

export class Gpu {
  readonly queue: Queue;
  readonly memory: Memory;
  readonly #shaders = new Map<unknown, Map<string, number>>();
  #epoch = 0;
  #scratch: Block[] = [];

  constructor(connection: Connection) {
    this.queue = new Queue(connection);
    this.memory = new Memory(this.queue);
  }

  /** Goes on with another device, after one was lost. */
  reconnect(connection: Connection): void {
    this.queue.connection.close();
    this.queue.connection = connection;
    this.memory.loss = undefined;
  }

  /** A dense array that lasts until `releaseScratch`. */
  scratch(shape: Sizes, dtype: Element): View {
    const block = new Block(this.memory.sizeFor(count(shape) * BYTES[dtype]));
    this.#scratch.push(block);
    return { block, dtype, offset: 0, shape, strides: denseStrides(shape) };
  }

  releaseScratch(): void {
    while (this.#scratch.length > 0) this.memory.dropBuffer(this.#scratch.pop() as Block);
  }

  /** `lists` are uniforms of the template's own, beside those that are `given`. */
  launch<Settings extends Record<string, string | number | boolean>>(
    template: Template<Settings>,
    settings: Settings,
    groups: number,
    given: Arguments,
    lists?: Uniforms["lists"],
  ): void {
    const { queue, memory } = this;
    const { doubles, floats, alarm, commits } = given;
    const ints = alarm ? { ...given.ints, alarm } : given.ints;
    // This may send a batch, and so comes before anything is added to one.
    for (const name in given.reads) memory.onDevice(given.reads[name].block);
    for (const name in given.writes) memory.onDevice(given.writes[name].block);
    const { uniforms } = queue;
    let at = queue.uniformsAt;
    let key = Object.values(settings).join("|");
    for (const name in doubles) {
      uniforms.setFloat64(at, doubles[name], true);
      key += `:${name}`;
      at += 8;
    }
    for (const name in floats) {
      uniforms.setFloat32(at, floats[name], true);
      key += `;${name}`;
      at += 4;
    }
    for (const name in ints) {
      uniforms.setInt32(at, ints[name], true);
      key += `,${name}`;
      at += 4;
    }

    for (const group of [given.lists, lists]) {
      for (const name in group) {
        for (const value of group[name]) {
          uniforms.setInt32(at, value, true);
          at += 4;
        }
        key += `/${name}${group[name].length}`;
      }
    }

    const buffers: number[] = [];
    const operands: Operand[] = [];
    for (const views of [given.reads, given.writes]) {
      const isWritten = views === given.writes;
      for (const name in views) {
        const { block, dtype, offset } = views[name];
        const { id } = memory.onDevice(block);
        if (!buffers.includes(id)) buffers.push(id);
        operands.push({ name, dtype, binding: buffers.indexOf(id), isWritten });
        key += `${isWritten ? "=" : " "}${name}${dtype}${buffers.indexOf(id)}`;
        uniforms.setInt32(at, offset, true);
        at += 4;
      }
    }
    for (const name in given.writes) {
      const { block } = given.writes[name];
      block.host = undefined;
      if (!commits) block.needs = queue.batch;
    }
    const hasFaults = Boolean(alarm || commits);
    if (hasFaults) buffers.push(FAULT_BUFFER);
    if (alarm) memory.isUnchecked = true;

    const shaders = this.#shadersOf(template);
    let shader = shaders.get(key);
    if (shader === undefined) {
      const { hasF16 } = queue.abilities;
      const uniforms = { doubles, floats, ints, lists: { ...given.lists, ...lists } };
      shader = queue.compile(
        shaderOf(template(settings), { operands, uniforms, hasF16, hasFaults }),
      );
      shaders.set(key, shader);
    }
    queue.dispatch(shader, groups, buffers, at);
  }

  #shadersOf(template: unknown): Map<string, number> {
    // A batch that was dropped may have had the shaders.
    if (this.#epoch !== this.queue.epoch) this.#shaders.clear();
    this.#epoch = this.queue.epoch;
    const shaders = this.#shaders.get(template) ?? new Map<string, number>();
    this.#shaders.set(template, shaders);
    return shaders;
  }
}
