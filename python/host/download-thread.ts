import { type MessagePort, workerData } from "node:worker_threads";

/** A piece of the file, or the end, which may have come too soon. */
export type Report = { piece: Uint8Array; size: number } | { problem?: string };

const { url, port, sent } = workerData as { url: string; port: MessagePort; sent: Int32Array };

function send(report: Report): void {
  port.postMessage(report);
  Atomics.add(sent, 0, 1);
  Atomics.notify(sent, 0);
}

try {
  const { ok, status, headers, body } = await fetch(url, {
    headers: { "Accept-Encoding": "identity" },
  });
  if (!ok) throw new Error(`HTTP Error ${status}`);
  const size = headers.has("Content-Encoding") ? 0 : Number(headers.get("Content-Length"));
  for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) send({ piece, size });
  send({});
} catch (error) {
  send({ problem: String((error as Error).cause ?? error) });
}
