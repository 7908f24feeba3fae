import { KernelClient } from "../kernel/client.js";
import { joinOutputs } from "../kernel/output.js";
import type { Dialect, Outcome } from "../kernel/protocol.js";
import { type Cell, clearResults } from "./cell.js";

export type Status = "loading" | "ready" | "running" | "stopping" | "failed";

export interface RunnerEvents {
  changed(): void;
  /** Something that the reader should be told, or undefined once it no longer holds. */
  notify(message: string | undefined): void;
}

/** Feeds cells to the kernel one at a time, and replaces the kernel when it has to. */
export class Runner {
  status: Status = "loading";
  dialect: Dialect = 3;
  #kernel = this.#startKernel();
  #queue = new Set<Cell>();
  #count = 0;
  #frame: number | undefined;
  /** The cell that is running, or else the last that ran: it gets the output of stray timers. */
  #latest: { cell: Cell; source: string } | undefined;

  constructor(private readonly events: RunnerEvents) {}

  get running(): Cell | undefined {
    return this.status === "running" || this.status === "stopping" ? this.#latest?.cell : undefined;
  }

  get canStop(): boolean {
    return this.running !== undefined || this.#queue.size > 0;
  }

  isQueued(cell: Cell): boolean {
    return this.#queue.has(cell);
  }

  enqueue(cell: Cell): void {
    if (this.status === "failed") this.restart();
    this.#queue.add(cell);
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
    this.events.notify(notice);
  }

  setDialect(dialect: Dialect): void {
    this.dialect = dialect;
    if (this.status === "ready" || this.running) this.#kernel.setDialect(dialect);
    this.events.changed();
  }

  #startKernel(): KernelClient {
    return new KernelClient({
      ready: () => {
        this.status = "ready";
        this.setDialect(this.dialect);
        this.#advance();
      },
      output: (output) => {
        const cell = this.#latest?.cell;
        if (cell) cell.output = joinOutputs(cell.output, output);
        // Drawing each message would leave a slow device ever further behind, and deaf to Stop.
        this.#frame ??= requestAnimationFrame(() => {
          this.#frame = undefined;
          this.events.changed();
        });
      },
      done: (outcome) => this.#finish(outcome),
      stuck: () => {
        this.restart("Stopping that cell took a restart, so all variables are gone.");
      },
      dead: (reason) => {
        if (this.status !== "loading") {
          return this.restart(
            `The kernel crashed and restarted, so all variables are gone. ${reason}`,
          );
        }
        this.#abandon();
        this.status = "failed";
        this.events.notify(`Python could not start. Press Restart to try again. ${reason}`);
      },
    });
  }

  #abandon(): void {
    if (this.running) this.running.outcome = { error: { text: "Ended by a restart." } };
    this.#kernel.terminate();
    this.#queue.clear();
  }

  #advance(): void {
    for (const cell of this.#queue) {
      if (this.status !== "ready") break;
      this.#queue.delete(cell);
      if (cell.kind === "markdown") continue;
      clearResults(cell);
      cell.count = ++this.#count;
      this.status = "running";
      this.#latest = { cell, source: cell.source };
      this.#kernel.run({ language: cell.kind, source: cell.source, count: cell.count });
    }
    this.events.changed();
  }

  #finish(outcome: Outcome): void {
    if (this.#latest) {
      const { cell, source } = this.#latest;
      cell.outcome = outcome;
      if (cell.source === source) cell.failedLine = outcome.error?.line ?? undefined;
    }
    // Later cells build on this one. After Stop, though, the queue holds only newer requests.
    if (outcome.error && this.status !== "stopping") this.#queue.clear();
    this.status = "ready";
    this.#advance();
  }
}
