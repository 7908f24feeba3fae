import { once } from "node:events";
import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { Worker } from "node:worker_threads";
import { isVisible } from "../../python/host/folders.js";
import type { Program } from "./run.js";
import { UsageError } from "./usage.js";

export interface PythonJob extends Program {
  /** Set to 1 to interrupt. Python resets it as it raises KeyboardInterrupt. */
  interrupt: Int32Array;
}

const INTERRUPT_GRACE_MS = 1000;

/** Python gets a thread of its own, which leaves this one free to hear Ctrl-C. */
export async function runPython(program: Program): Promise<void> {
  for (const folder of [process.cwd(), dirname(realpathSync(program.file))]) {
    if (!isVisible(folder)) {
      throw new UsageError(`Python on WebAssembly cannot see ${folder}. Work in another folder.`);
    }
  }
  const interrupt = new Int32Array(new SharedArrayBuffer(4));
  process.on("SIGINT", () => {
    Atomics.store(interrupt, 0, 1);
    setTimeout(() => {
      // Python cannot answer while it waits for input or sits in one long call.
      if (Atomics.load(interrupt, 0) === 0) return;
      process.removeAllListeners("SIGINT").kill(process.pid, "SIGINT");
    }, INTERRUPT_GRACE_MS).unref();
  });
  const workerData: PythonJob = { ...program, interrupt };
  const worker = new Worker(new URL("./python-thread.js", import.meta.url), { workerData });
  [process.exitCode] = await once(worker, "exit");
}
