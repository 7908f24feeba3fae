// The worker of a trusted notebook, which has the page's origin.
import { newLineBuffer, writeLine } from "./keyboard.js";
import type { Report, Request } from "./protocol.js";
import workerUrl from "./worker.ts?worker&url";

export const SITE = new URL(".", document.baseURI).href;
export const WORKER = new URL(workerUrl, SITE).href;

/** A worker that has been told to start. Sending "stop" also interrupts it. */
export interface Connection {
  send(request: Request): void;
  /** No report follows this. */
  close(): void;
}

export function connect(receive: (report: Report) => void): Connection {
  const worker = new Worker(WORKER, { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => receive(["dead", event.message ?? "its script did not load"]);
  // WebKitGTK has no shared memory even on an isolated page.
  const flag =
    globalThis.SharedArrayBuffer && crossOriginIsolated
      ? new Int32Array(new SharedArrayBuffer(4))
      : undefined;
  const lines = flag && newLineBuffer();
  const newTicket = () => (flag ? undefined : URL.createObjectURL(new Blob(["go on"])));
  let ticket = newTicket();
  const interrupt = () => (flag ? Atomics.store(flag, 0, 1) : URL.revokeObjectURL(ticket ?? ""));
  worker.postMessage({ type: "start", site: SITE, flag, ticket, lines } satisfies Request);
  return {
    send(request) {
      if (request.type === "line") return lines && writeLine(lines, request.line);
      if (request.type !== "stop") return worker.postMessage(request);
      interrupt();
      ticket = newTicket();
      worker.postMessage({ ...request, ticket });
    },
    close() {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      interrupt();
    },
  };
}
