/** Owns the device for a thread that blocks while it reads. */
import type { Reply } from "./batch.js";
import { abilitiesOf, openDevice } from "./device.js";
import { Executor } from "./executor.js";
import { type Answer, leaveReply, type Request } from "./mailbox.js";

const parent = globalThis.process?.getBuiltinModule?.("worker_threads").parentPort;
let executor: Executor;

async function replyTo(task: Request["task"]): Promise<Reply | undefined> {
  if (task === "ping") return new Uint8Array();
  if (task === "open") {
    executor = new Executor(await openDevice());
    return new TextEncoder().encode(JSON.stringify(abilitiesOf(executor.device)));
  }
  const reply = await executor.run(task);
  if (!reply) await executor.device.queue.onSubmittedWorkDone();
  return reply;
}

async function serve({ number, task, finished, mailbox }: Request): Promise<void> {
  const batch = typeof task === "object" ? task.number : 0;
  const reply = await replyTo(task).catch(
    ({ message }: Error) => ({ kind: "error", message, batch }) as const,
  );
  Atomics.add(finished, 0, 1);
  Atomics.notify(finished, 0);
  if (!reply) return;
  if (mailbox) leaveReply(mailbox, reply);
  else
    (parent ?? (globalThis as unknown as Worker)).postMessage({ number, reply } satisfies Answer);
}

if (parent) parent.on("message", serve);
else addEventListener("message", ({ data }) => serve(data));
