/** Owns the device for a thread that blocks while it reads. */
import type { Batch, Reply } from "./batch.js";
import { abilitiesOf, openDevice } from "./device.js";
import { Executor } from "./executor.js";
import { type Answer, leaveReply, type Request } from "./mailbox.js";

const parent = globalThis.process?.getBuiltinModule?.("worker_threads").parentPort;
const opened = openDevice().then((device) => new Executor(device));

async function replyTo(batch?: Batch): Promise<Reply | undefined> {
  const executor = await opened;
  if (!batch) return new TextEncoder().encode(JSON.stringify(abilitiesOf(executor.device)));
  const reply = await executor.run(batch);
  if (!reply) await executor.device.queue.onSubmittedWorkDone();
  return reply;
}

async function serve({ number, batch, finished, mailbox }: Request): Promise<void> {
  const reply = await replyTo(batch).catch(
    ({ message }: Error) => ({ kind: "error", message, batch: batch?.number ?? 0 }) as const,
  );
  Atomics.add(finished, 0, 1);
  Atomics.notify(finished, 0);
  if (!reply) return;
  if (mailbox) leaveReply(mailbox, reply);
  else
    (parent ?? (globalThis as unknown as Worker)).postMessage({ number, reply } satisfies Answer);
}

// The first request reports this error.
opened.catch(() => {});
if (parent) parent.on("message", serve);
else addEventListener("message", ({ data }) => serve(data));
