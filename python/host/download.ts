import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import type { Report } from "./download-thread.js";
import type { Platform } from "./start.js";

const SILENCE_MS = 20_000;
const POLL_MS = 100;

/** Python cannot wait for a promise, so another thread fetches while this one blocks. */
export const downloadInNode: Platform["download"] = (url, receive) => {
  const { port1: inbox, port2: port } = new MessageChannel();
  const sent = new Int32Array(new SharedArrayBuffer(4));
  const thread = new Worker(new URL("./download-thread.js", import.meta.url), {
    workerData: { url, port, sent },
    transferList: [port],
  });
  try {
    for (let read = 0, size = 0, silence = 0; silence < SILENCE_MS; silence += POLL_MS) {
      while (Atomics.wait(sent, 0, read, POLL_MS) !== "timed-out") {
        const report = receiveMessageOnPort(inbox)?.message as Report;
        if (!("piece" in report)) return report.problem;
        [read, size, silence] = [read + 1, report.size, 0];
        receive(report.piece, size);
      }
      // Only while it runs can Python notice Ctrl-C.
      receive(new Uint8Array(), size);
    }
    return "timed out";
  } finally {
    void thread.terminate();
  }
};
