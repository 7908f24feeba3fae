/** Owns the device for a thread that blocks while it reads. */
import { abilitiesOf, openDevice } from "./device.js";
import { Executor } from "./executor.js";
import { type Answer, leaveReply, type Request } from "./mailbox.js";

const parent = globalThis.process?.getBuiltinModule?.("worker_threads").parentPort;
const answer = (message: Answer) => (parent ?? (globalThis as unknown as Worker)).postMessage(message);

async function serve(executor: Executor, { batch, finished, mailbox }: Request): Promise<void> {
  try {
    const reply = await executor.run(batch).catch((error: Error) => {
      return { kind: "error", message: error.message, batch: batch.number } as const;
    });
    if (!batch.read || !reply) await executor.device.queue.onSubmittedWorkDone().catch(() => {});
    else if (mailbox) leaveReply(mailbox, reply);
    else answer({ batch: batch.number, reply });
  } finally {
    Atomics.add(finished, 0, 1);
    Atomics.notify(finished, 0);
  }
}

openDevice().then(
  (device) => {
    const executor = new Executor(device);
    if (parent) parent.on("message", (request) => serve(executor, request));
    else addEventListener("message", ({ data }) => serve(executor, data));
    answer({ abilities: abilitiesOf(device) });
  },
  (error: Error) => answer({ error: error.message }),
);
