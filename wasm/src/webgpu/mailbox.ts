/** The messages between a thread that blocks and the worker that owns its device. */
import type { Batch, Reply } from "./batch.js";

export interface Request {
  number: number;
  /** "ping" gets an empty reply. "open" opens the device, and gets its abilities as JSON. */
  task: Batch | "ping" | "open";
  /** Counts the requests that are done. */
  finished: Int32Array<SharedArrayBuffer>;
  /** Where to leave the reply, for a caller that blocks and so hears no message. */
  mailbox?: SharedArrayBuffer;
}

export interface Answer {
  number: number;
  reply: Reply;
}

/** A mailbox starts with what it holds and the length of that. */
const HEAD = 8;
const [EMPTY, BYTES, FAILURE] = [0, 1, 2];
const LEAST_ROOM = 1 << 16;
const LONGEST_MESSAGE = 4000;

let smallMailbox: SharedArrayBuffer | undefined;

export function mailboxFor(bytes: number): SharedArrayBuffer {
  smallMailbox ??= new SharedArrayBuffer(HEAD + LEAST_ROOM);
  return bytes <= LEAST_ROOM ? smallMailbox : new SharedArrayBuffer(HEAD + bytes);
}

export function leaveReply(mailbox: SharedArrayBuffer, reply: Reply): void {
  const isFailure = "kind" in reply;
  const bytes = isFailure
    ? new TextEncoder().encode(
        JSON.stringify({ ...reply, message: reply.message.slice(0, LONGEST_MESSAGE) }),
      )
    : reply;
  const head = new Int32Array(mailbox, 0, 2);
  new Uint8Array(mailbox, HEAD).set(bytes);
  head[1] = bytes.length;
  Atomics.store(head, 0, isFailure ? FAILURE : BYTES);
  Atomics.notify(head, 0);
}

/** Blocks until there is one. Its bytes last until the next. */
export function takeReply(mailbox: SharedArrayBuffer, timeoutMs?: number): Reply {
  const head = new Int32Array(mailbox, 0, 2);
  while (Atomics.load(head, 0) === EMPTY) {
    if (Atomics.wait(head, 0, EMPTY, timeoutMs) !== "timed-out") continue;
    smallMailbox = undefined;
    return { kind: "error", message: "its worker did not start", batch: 0 };
  }
  const bytes = new Uint8Array(mailbox, HEAD, head[1]);
  const holds = Atomics.exchange(head, 0, EMPTY);
  return holds === BYTES ? bytes : JSON.parse(new TextDecoder().decode(bytes.slice()));
}
