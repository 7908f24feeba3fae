/** The workers on which the core's threads run. */
import type { Threads } from "./generated/core.js";

/** Each worker takes time and memory to start, and few ops in a tab could keep more busy. */
const MOST_UNASKED = 8;

export function isWebKit(): boolean {
  const browser = globalThis.navigator?.userAgent ?? "";
  // Chromium names WebKit too.
  return browser.includes("AppleWebKit") && !browser.includes("Chrome/");
}

export function defaultThreads(): number {
  const node = globalThis.process;
  if (node?.env?.SAMPAN_THREADS) return Number(node.env.SAMPAN_THREADS);
  // WebKit is reported to crash when shared memory grows.
  if (isWebKit()) return 1;
  const cores =
    globalThis.navigator?.hardwareConcurrency ??
    node?.getBuiltinModule?.("node:os").availableParallelism();
  return Math.min(cores ?? 1, MOST_UNASKED);
}

/**
 * Tries to start `count` workers, and tells how many did start. Emscripten's own pool would wait
 * for ever for one that a page's policy or origin forbids.
 */
export async function startWorkers(threads: Threads, count: number): Promise<number> {
  const start = () =>
    new Promise<Worker>((resolve, reject) => {
      threads.allocateUnusedWorker();
      const worker = threads.unusedWorkers.pop() as Worker;
      threads.loadWasmModuleToWorker(worker).then(resolve);
      worker.onerror = reject;
    });
  for (const outcome of await Promise.allSettled(Array.from({ length: count }, start))) {
    if (outcome.status === "fulfilled") threads.unusedWorkers.push(outcome.value);
  }
  // A worker made later could not start until the program next waits.
  threads.getNewWorker = () => threads.unusedWorkers.pop();
  return threads.unusedWorkers.length;
}
