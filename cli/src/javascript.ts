import { realpathSync } from "node:fs";
import { register } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { useDevice } from "./device.js";
import type { Program } from "./run.js";

interface StreamWithHandle {
  _handle?: { setBlocking?(blocking: boolean): void };
}

export async function runJavaScript({ file, args, dialect, device }: Program): Promise<void> {
  // Node queues writes to a full pipe, and drops the queue on process.exit() or an uncaught error.
  for (const stream of [process.stdout, process.stderr]) {
    (stream as StreamWithHandle)._handle?.setBlocking?.(true);
  }
  const entry = pathToFileURL(realpathSync(file)).href;
  register("./resolve.js", import.meta.url, { data: entry });
  const sp = await import("../../wasm/src/index.js");
  sp.setDialect(dialect);
  await useDevice(device);
  process.argv = [process.execPath, resolve(file), ...args];
  await import(entry);
}
