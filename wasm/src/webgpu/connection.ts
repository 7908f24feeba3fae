/** The two ways to a device: in this thread, or by a worker, for which this one can wait. */
import { type Abilities, type Batch, type Connection, FAULT_BYTES, type Reply } from "./batch.js";
import { abilitiesOf } from "./device.js";
import { Executor } from "./executor.js";
import { type Answer, mailboxFor, type Request, takeReply } from "./mailbox.js";

/** A program that gets this many batches ahead of its GPU waits, since each holds its uploads. */
const MOST_AHEAD = 32;
const START_TIMEOUT_MS = 60_000;

type Task = Request["task"];

interface Owner {
  post(request: Request, transfer: ArrayBuffer[]): void;
  /** Whether the worker keeps Node's process alive. */
  hold(does: boolean): void;
  terminate(): void;
}

export function connectHere(device: GPUDevice): Connection {
  const executor = new Executor(device);
  return {
    abilities: abilitiesOf(device),
    send: (batch) => executor.run(batch),
    read: (batch) => executor.run(batch) as Promise<Reply>,
    close: () => device.destroy(),
  };
}

/** False on a page's main thread, and in the workers of a page that is not isolated. */
export function canBlock(): boolean {
  try {
    return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 1) === "not-equal";
  } catch {
    return false;
  }
}

function startWorker(hear: (answer: Answer) => void, fail: (message: string) => void): Owner {
  const threads = globalThis.process?.getBuiltinModule?.("worker_threads");
  if (threads) {
    // By way of a variable, so that bundlers do not take the file for an asset.
    const here = import.meta.url;
    const worker = new threads.Worker(new URL("./worker.js", here), { execArgv: [] });
    worker.on("message", hear).on("error", ({ message }) => fail(message));
    worker.unref();
    return {
      post: (request, transfer) => worker.postMessage(request, transfer),
      hold: (does) => (does ? worker.ref() : worker.unref()),
      terminate: () => worker.terminate(),
    };
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => fail(message ?? "its worker did not start");
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    hold() {},
    terminate: () => worker.terminate(),
  };
}

class WorkerConnection implements Connection {
  abilities!: Abilities;
  readonly #awaited = new Map<number, (reply: Reply) => void>();
  readonly #finished = new Int32Array(new SharedArrayBuffer(4));
  #sent = 0;
  readonly #owner = startWorker(
    (answer) => this.#hear(answer),
    (message) => {
      for (const number of this.#awaited.keys())
        this.#hear({ number, reply: { kind: "lost", message, batch: 0 } });
    },
  );

  /** Takes the reply to "open". */
  greeted(reply: Reply): this {
    if ("kind" in reply) {
      this.close();
      throw new Error(reply.message);
    }
    this.abilities = JSON.parse(new TextDecoder().decode(reply.slice()));
    return this;
  }

  send(batch: Batch): void {
    this.#post(batch);
    const done = Atomics.load(this.#finished, 0);
    if (this.#sent - done > MOST_AHEAD) Atomics.wait(this.#finished, 0, done);
  }

  read(task: Task): Promise<Reply> {
    this.#post(task);
    this.#owner.hold(true);
    return new Promise((settle) => this.#awaited.set(this.#sent, settle));
  }

  readNow(task: Task): Reply {
    const isBatch = typeof task === "object";
    const mailbox = mailboxFor(FAULT_BYTES + ((isBatch && task.read?.bytes) || 0));
    this.#post(task, mailbox);
    return takeReply(mailbox, isBatch ? undefined : START_TIMEOUT_MS);
  }

  close(): void {
    this.#owner.terminate();
  }

  #post(task: Task, mailbox?: SharedArrayBuffer): void {
    const uploads = typeof task === "object" ? task.uploads.map(([, bytes]) => bytes.buffer) : [];
    this.#owner.post({ number: ++this.#sent, task, finished: this.#finished, mailbox }, uploads);
  }

  #hear({ number, reply }: Answer): void {
    this.#awaited.get(number)?.(reply);
    this.#awaited.delete(number);
    this.#owner.hold(this.#awaited.size > 0);
  }
}

export async function connectByWorker(): Promise<Connection> {
  const connection = new WorkerConnection();
  return connection.greeted(await connection.read("open"));
}

/** Only for Node. In a browser, a worker cannot start while its parent blocks. */
export function connectByWorkerNow(): Connection {
  const connection = new WorkerConnection();
  return connection.greeted(connection.readNow("open"));
}

/** Starts the worker, and gives a function that opens its device later, while it blocks. */
export async function standBy(): Promise<() => Connection> {
  const connection = new WorkerConnection();
  const reply = await connection.read("ping");
  if ("kind" in reply) throw new Error(reply.message);
  return () => connection.greeted(connection.readNow("open"));
}
