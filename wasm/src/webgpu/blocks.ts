/** The core's storages. It knows each by a made-up address, to which it adds a view's offset. */
import type { SampanError } from "../errors.js";
import type { Buffer } from "./pool.js";

/**
 * Its bytes are in main memory, on the GPU, in both, or before the first write in neither. They
 * move when a kernel needs them elsewhere.
 */
export class Block {
  address = 0;
  host?: Uint8Array<ArrayBuffer>;
  buffer?: Buffer;
  /** The last batch without which the buffer's contents are wrong. */
  needs = 0;
  /** Why its bytes are gone. */
  loss?: SampanError;

  constructor(readonly bytes: number) {}

  /** Whether the CPU can have its bytes without a wait. */
  get isAtHand(): boolean {
    return !this.buffer || this.host !== undefined;
  }
}

/** Pointers have 32 bits. */
const [FIRST, END] = [256, 2 ** 32];
const MOST_IDLE = 4096;

export class AddressSpace {
  /** By address. Those that are released stay, for the next request of their size. */
  #blocks: Block[] = [];
  readonly #idle = new Map<number, Block[]>();
  #idleCount = 0;

  get blocks(): readonly Block[] {
    return this.#blocks;
  }

  take(bytes: number): Block | undefined {
    const block = this.#idle.get(bytes)?.pop();
    if (block) {
      this.#idleCount--;
      return block;
    }
    if (this.#idleCount > MOST_IDLE) this.#forgetIdle();
    const placed = this.#place(bytes);
    if (placed) return placed;
    this.#forgetIdle();
    return this.#place(bytes);
  }

  give(block: Block): void {
    const same = this.#idle.get(block.bytes);
    if (same) same.push(block);
    else this.#idle.set(block.bytes, [block]);
    this.#idleCount++;
  }

  /** The block that holds this address. */
  find(address: number): Block {
    let [low, high] = [0, this.#blocks.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#blocks[middle].address <= address) low = middle;
      else high = middle;
    }
    return this.#blocks[low];
  }

  #forgetIdle(): void {
    const idle = new Set([...this.#idle.values()].flat());
    this.#blocks = this.#blocks.filter((block) => !idle.has(block));
    this.#idle.clear();
    this.#idleCount = 0;
  }

  /** In the first gap that is wide enough. */
  #place(bytes: number): Block | undefined {
    let [at, start] = [0, FIRST];
    for (; at < this.#blocks.length && start + bytes > this.#blocks[at].address; at++) {
      start = this.#blocks[at].address + this.#blocks[at].bytes;
    }
    if (start + bytes > END) return;
    const block = Object.assign(new Block(bytes), { address: start });
    this.#blocks.splice(at, 0, block);
    return block;
  }
}
