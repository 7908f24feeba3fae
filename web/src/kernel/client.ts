import { type Connection, connect } from "./connection.js";
import type { Job, Questions, Reply, Report, Reports } from "./protocol.js";
import { connectInSandbox } from "./sandbox.js";

export interface KernelEvents extends Omit<Reports, "answer"> {
  /** What runs has not ended soon after Stop, and perhaps only a new kernel will end it. */
  stuck(): void;
}

/** Waits for the running cell, if there is one. Undefined if the kernel ends first. */
export type Ask = <Question extends keyof Questions>(
  question: Question,
  ...args: Parameters<Questions[Question]>
) => Promise<ReturnType<Questions[Question]> | undefined>;

const STOP_TIMEOUT_MS = 3000;

/** The page's end of one worker. Runs one cell at a time, once it is ready. */
export class KernelClient {
  readonly #connection: Connection;
  readonly #asked = new Map<number, (reply: Reply) => void>();
  #lastId = 0;
  #unansweredStops = 0;
  #stopTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly trusted: boolean,
    private readonly events: KernelEvents,
  ) {
    const handlers: Reports = {
      ...events,
      stopped: () => this.#stopped(),
      answer: (id, reply) => {
        this.#asked.get(id)?.(reply);
        this.#asked.delete(id);
      },
    };
    const receive = ([name, ...args]: Report) =>
      Object.hasOwn(handlers, name) && Reflect.apply(handlers[name], undefined, args);
    this.#connection = (trusted ? connect : connectInSandbox)(receive);
  }

  run(job: Job): void {
    this.#connection.send({ type: "run", job });
  }

  setGpu(isOn: boolean): void {
    this.#connection.send({ type: "gpu", isOn });
  }

  readonly ask: Ask = (question, ...args) =>
    new Promise((resolve, reject) => {
      this.#asked.set(++this.#lastId, ({ answer, error }) =>
        error === undefined ? resolve(answer as never) : reject(new Error(error)),
      );
      this.#connection.send({ type: "ask", id: this.#lastId, question, args });
    });

  /** With no line, the wait ends for Stop. */
  answer(line?: string): void {
    this.#connection.send({ type: "line", line });
  }

  stop(): void {
    this.#unansweredStops++;
    this.#connection.send({ type: "stop" });
    clearTimeout(this.#stopTimer);
    this.#stopTimer = setTimeout(() => this.events.stuck(), STOP_TIMEOUT_MS);
  }

  /** No event follows this. */
  terminate(): void {
    clearTimeout(this.#stopTimer);
    this.#connection.close();
    for (const settle of this.#asked.values()) settle({});
  }

  #stopped(): void {
    if (--this.#unansweredStops > 0) return;
    clearTimeout(this.#stopTimer);
    this.events.stopped();
  }
}
