import type { Output } from "./output.js";
import type { Dialect, Job, Outcome, Report, Request } from "./protocol.js";

export interface KernelEvents {
  ready(): void;
  output(output: Output): void;
  done(outcome: Outcome): void;
  /** The kernel could not start, or cannot go on. */
  dead(reason: string): void;
  /** The running cell could not be interrupted. Only a new kernel will end it. */
  stuck(): void;
}

const INTERRUPT_GRACE_MS = 3000;

/** The page's end of one worker. Runs one cell at a time, once it is ready. */
export class KernelClient {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly #stop = new Int32Array(new (crossOriginIsolated ? SharedArrayBuffer : ArrayBuffer)(4));
  #patience: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly events: KernelEvents) {
    this.#worker.onmessage = ({ data }: MessageEvent<Report>) => this.#receive(data);
    this.#worker.onerror = (event) => events.dead(event.message ?? "its script did not load");
    this.#send({ type: "start", site: document.baseURI, stop: this.#stop });
  }

  run(job: Job): void {
    this.#send({ type: "run", job });
  }

  setDialect(dialect: Dialect): void {
    this.#send({ type: "dialect", dialect });
  }

  interrupt(): void {
    Atomics.store(this.#stop, 0, 1);
    const grace = crossOriginIsolated ? INTERRUPT_GRACE_MS : 0;
    this.#patience ??= setTimeout(() => this.events.stuck(), grace);
  }

  /** No event follows this. */
  terminate(): void {
    clearTimeout(this.#patience);
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }

  #send(request: Request): void {
    this.#worker.postMessage(request);
  }

  #receive(report: Report): void {
    if (report.type === "ready") this.events.ready();
    else if (report.type === "output") this.events.output(report.output);
    else if (report.type === "dead") this.events.dead(report.reason);
    else if (report.type === "done") {
      clearTimeout(this.#patience);
      this.#patience = undefined;
      Atomics.store(this.#stop, 0, 0);
      this.events.done(report.outcome);
    }
  }
}
