import { type Ask, KernelClient } from "../kernel/client.js";
import { joinOutputs } from "../kernel/output.js";
import type { Dialect, Outcome } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import { type Cell, clearResults, isCode } from "./cell.js";

export type Status = "loading" | "ready" | "running" | "stopping" | "failed";

export interface RunnerEvents {
  dialect(): Dialect;
  changed(): void;
  /** A cell's results have changed. */
  wrote(): void;
  notify(message: string): void;
}

/** Feeds cells to the kernel one at a time, and replaces the kernel when it has to. */
export class Runner {
  status: Status = "loading";
  /** While loading, from 0 to 1. */
  progress = 0;
  /** Grows whenever the kernel's variables or files may have changed. */
  version = 0;
  /** Until a notebook takes the runner, nobody listens. */
  events: RunnerEvents = { dialect: () => 3, changed() {}, wrote() {}, notify() {} };
  #kernel = this.#startKernel();
  /** Each waiting cell, with its exercise's check. */
  #queue = new Map<Cell, string | undefined>();
  /** The files that the reader or a teacher gave, which every new kernel gets too. */
  #files = new Map<string, Uint8Array>();
  #filesOnTheirWay = new Set<unknown>();
  #count = 0;
  #dialect: Dialect = 3;
  #frame: number | undefined;
  /** The cell that is running, or else the last that ran: it gets the output of stray timers. */
  #latest: Cell | undefined;

  get running(): Cell | undefined {
    return this.status === "running" || this.status === "stopping" ? this.#latest : undefined;
  }

  get started(): boolean {
    return this.status !== "loading" && this.status !== "failed";
  }

  get canStop(): boolean {
    return this.running !== undefined || this.#queue.size > 0;
  }

  isQueued(cell: Cell): boolean {
    return this.#queue.has(cell);
  }

  readonly ask: Ask = async (question, ...args) =>
    this.started ? this.#kernel.ask(question, ...args) : undefined;

  enqueue(cell: Cell, check?: string): void {
    if (this.status === "failed") this.restart();
    this.#queue.set(cell, check);
    this.#advance();
  }

  /** Takes the cell out of the queue, and stops it if it is running. */
  withdraw(cell: Cell): void {
    this.#queue.delete(cell);
    if (cell === this.running) this.stop();
  }

  stop(): void {
    this.#queue.clear();
    if (this.running) {
      this.status = "stopping";
      this.#kernel.interrupt();
    }
    this.events.changed();
  }

  restart(notice?: string): void {
    this.#abandon();
    this.#kernel = this.#startKernel();
    this.status = "loading";
    this.progress = 0;
    if (notice) this.events.notify(notice);
    this.events.changed();
  }

  /** Leaves nothing of one notebook for the next. */
  clear(): void {
    const used = this.#count > 0 || this.#files.size > 0;
    this.#queue.clear();
    this.#files.clear();
    this.#filesOnTheirWay.clear();
    if (used) this.restart();
    this.#count = 0;
    this.#latest = undefined;
  }

  /** No cell starts until the files have come. */
  async supply(coming: Promise<[path: string, bytes: Uint8Array][]>): Promise<void> {
    this.#filesOnTheirWay.add(coming);
    try {
      const files = await coming;
      if (!this.#filesOnTheirWay.has(coming)) return;
      for (const [path, bytes] of files) {
        this.#files.set(path, bytes);
        this.#write(path, bytes);
      }
    } finally {
      this.#filesOnTheirWay.delete(coming);
      this.version++;
      this.#advance();
    }
  }

  async removeFile(path: string): Promise<void> {
    this.#files.delete(path);
    await this.ask("removeFile", path);
    this.version++;
    this.events.changed();
  }

  #write(path: string, bytes: Uint8Array): void {
    this.ask("writeFile", path, bytes).catch((error: Error) => {
      this.#files.delete(path);
      this.events.notify(t.couldNotAdd(path, error.message));
    });
  }

  #startKernel(): KernelClient {
    return new KernelClient({
      progress: (fraction) => {
        this.progress = fraction;
        this.events.changed();
      },
      ready: () => {
        this.status = "ready";
        this.#dialect = 3;
        this.version++;
        for (const [path, bytes] of this.#files) this.#write(path, bytes);
        this.#advance();
      },
      output: (output) => {
        if (this.#latest) this.#latest.output = joinOutputs(this.#latest.output, output);
        // Drawing each message would leave a slow device ever further behind, and deaf to Stop.
        this.#frame ??= requestAnimationFrame(() => {
          this.#frame = undefined;
          this.events.wrote();
        });
      },
      done: (outcome) => this.#finish(outcome),
      stuck: () => this.restart(t.stoppedByRestart),
      dead: (reason) => {
        if (this.status !== "loading") return this.restart(t.crashed(reason));
        this.#abandon();
        this.status = "failed";
        this.events.notify(t.couldNotStart(reason));
      },
    });
  }

  #abandon(): void {
    if (this.running) {
      this.running.outcome = { error: { name: "Restart", message: "", text: t.endedByRestart } };
      this.events.wrote();
    }
    this.#kernel.terminate();
    this.#queue.clear();
    this.version++;
  }

  #advance(): void {
    for (const [cell, check] of this.#queue) {
      if (this.status !== "ready" || this.#filesOnTheirWay.size > 0) break;
      this.#queue.delete(cell);
      if (!isCode(cell.kind)) continue;
      // Sent only when the switch has moved, since a cell may choose a dialect too.
      if (this.#dialect !== this.events.dialect()) {
        this.#dialect = this.events.dialect();
        this.#kernel.setDialect(this.#dialect);
      }
      clearResults(cell);
      Object.assign(cell, { count: ++this.#count, ranSource: cell.source });
      this.status = "running";
      this.#latest = cell;
      this.#kernel.run({ language: cell.kind, source: cell.source, count: this.#count, check });
    }
    this.events.changed();
  }

  #finish(outcome: Outcome): void {
    if (this.#latest) this.#latest.outcome = outcome;
    // Later cells build on this one. After Stop, though, the queue holds only newer requests.
    if (outcome.error && this.status !== "stopping") this.#queue.clear();
    this.status = "ready";
    this.version++;
    this.events.wrote();
    this.#advance();
  }
}
