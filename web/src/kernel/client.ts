import type { Output } from "./output.js";
import type { Dialect, Job, Outcome, Questions, Report, Request } from "./protocol.js";

export interface KernelEvents {
  progress(fraction: number): void;
  ready(): void;
  output(output: Output): void;
  done(outcome: Outcome): void;
  /** The kernel could not start, or cannot go on. */
  dead(reason: string): void;
  /** The running cell could not be interrupted. Only a new kernel will end it. */
  stuck(): void;
}

/** Waits for the running cell, if there is one. Undefined if the kernel ends first. */
export type Ask = <Question extends keyof Questions>(
  question: Question,
  ...args: Parameters<Questions[Question]>
) => Promise<ReturnType<Questions[Question]> | undefined>;

const INTERRUPT_GRACE_MS = 3000;

/** The page's end of one worker. Runs one cell at a time, once it is ready. */
export class KernelClient {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly #stop = new Int32Array(new (crossOriginIsolated ? SharedArrayBuffer : ArrayBuffer)(4));
  readonly #asked = new Map<number, (reply: { answer?: unknown; error?: string }) => void>();
  #lastId = 0;
  #ticket: string | undefined;
  #patience: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly events: KernelEvents) {
    this.#worker.onmessage = ({ data }: MessageEvent<Report>) => this.#receive(data);
    this.#worker.onerror = (event) => events.dead(event.message ?? "its script did not load");
    this.#send({ type: "start", site: new URL(".", document.baseURI).href, stop: this.#stop });
  }

  run(job: Job): void {
    if (!crossOriginIsolated) this.#ticket = URL.createObjectURL(new Blob(["go on"]));
    this.#send({ type: "run", job, ticket: this.#ticket });
  }

  readonly ask: Ask = (question, ...args) =>
    new Promise((resolve, reject) => {
      this.#asked.set(++this.#lastId, ({ answer, error }) =>
        error === undefined ? resolve(answer as never) : reject(new Error(error)),
      );
      this.#send({ type: "ask", id: this.#lastId, question, args });
    });

  setDialect(dialect: Dialect): void {
    this.#send({ type: "dialect", dialect });
  }

  interrupt(): void {
    Atomics.store(this.#stop, 0, 1);
    this.#revokeTicket();
    this.#patience ??= setTimeout(() => this.events.stuck(), INTERRUPT_GRACE_MS);
  }

  /** No event follows this. */
  terminate(): void {
    this.#endCell();
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    for (const settle of this.#asked.values()) settle({});
  }

  #send(request: Request): void {
    this.#worker.postMessage(request);
  }

  #revokeTicket(): void {
    if (this.#ticket) URL.revokeObjectURL(this.#ticket);
  }

  #endCell(): void {
    clearTimeout(this.#patience);
    this.#patience = undefined;
    Atomics.store(this.#stop, 0, 0);
    this.#revokeTicket();
  }

  #receive(report: Report): void {
    if (report.type === "progress") this.events.progress(report.fraction);
    else if (report.type === "ready") this.events.ready();
    else if (report.type === "output") this.events.output(report.output);
    else if (report.type === "dead") this.events.dead(report.reason);
    else if (report.type === "answer") {
      this.#asked.get(report.id)?.(report);
      this.#asked.delete(report.id);
    } else if (report.type === "done") {
      this.#endCell();
      this.events.done(report.outcome);
    }
  }
}
