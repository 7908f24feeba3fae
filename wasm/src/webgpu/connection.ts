/** The two ways to a device: in this thread, or by a worker, for which this one can wait. */
import { type Batch, type Connection, FAULT_BYTES, type Reply } from "./batch.js";
import { abilitiesOf } from "./device.js";
import { Executor } from "./executor.js";
import { type Answer, mailboxFor, type Request, takeReply } from "./mailbox.js";

/** A program that gets this many batches ahead of its GPU waits, since each holds its uploads. */
const MOST_AHEAD = 32;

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

function startWorker(hear: (answer: Answer) => void): Owner {
  const threads = globalThis.process?.getBuiltinModule?.("worker_threads");
  if (threads) {
    // By way of a variable, so that bundlers do not take the file for an asset.
    const here = import.meta.url;
    const worker = new threads.Worker(new URL("./worker.js", here), { execArgv: [] });
    worker.on("message", hear).on("error", (error) => hear({ error: error.message }));
    return {
      post: (request, transfer) => worker.postMessage(request, transfer),
      hold: (does) => (does ? worker.ref() : worker.unref()),
      terminate: () => worker.terminate(),
    };
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = ({ message }) => hear({ error: message ?? "its worker did not start" });
  return {
    post: (request, transfer) => worker.postMessage(request, transfer),
    hold() {},
    terminate: () => worker.terminate(),
  };
}

export function connectByWorker(): Promise<Connection> {
  const awaited = new Map<number, (reply: Reply) => void>();
  const finished = new Int32Array(new SharedArrayBuffer(4));
  let sent = 0;

  return new Promise((resolve, reject) => {
    const owner = startWorker((answer) => {
      if ("abilities" in answer) {
        resolve({ abilities: answer.abilities, send, read, readNow });
      } else if ("error" in answer) {
        owner.terminate();
        reject(new Error(answer.error));
      } else {
        awaited.get(answer.batch)?.(answer.reply);
        awaited.delete(answer.batch);
      }
      owner.hold(awaited.size > 0);
    });

    function post(batch: Batch, mailbox?: SharedArrayBuffer): void {
      owner.post({ batch, finished, mailbox }, batch.uploads.map(([, bytes]) => bytes.buffer));
      sent++;
    }
    function send(batch: Batch): void {
      post(batch);
      const done = Atomics.load(finished, 0);
      if (sent - done > MOST_AHEAD) Atomics.wait(finished, 0, done);
    }
    function read(batch: Batch): Promise<Reply> {
      post(batch);
      owner.hold(true);
      return new Promise((settle) => awaited.set(batch.number, settle));
    }
    function readNow(batch: Batch): Reply {
      const mailbox = mailboxFor(FAULT_BYTES + (batch.read?.bytes ?? 0));
      post(batch, mailbox);
      return takeReply(mailbox);
    }
  });
}
