import * as api from "./api.js";
import { checkArguments, checkType } from "./arguments.js";
import { connect } from "./bridge.js";
import { SampanError } from "./errors.js";
import { instantiate } from "./variants.js";
import { defaultThreads, startWorkers } from "./workers.js";

export interface LoadOptions {
  /**
   * Where the .wasm files are, if not beside the package's code: their folder, with a slash at the
   * end, or core.wasm itself, which has one thread and no FMA.
   */
  url?: string | URL;
  /** The most threads to use, counting the caller's. The default is one for each core, up to 8. */
  threads?: number;
  /** Set this to false for matrix products that round alike on every machine, at lower speed. */
  fma?: boolean;
}

const MAX_THREADS = 256;

let started: { options: LoadOptions; done: Promise<void> } | undefined;

/** Fetches and starts the core, once, and gives the library. A load that failed can be retried. */
export async function load(options: LoadOptions = {}): Promise<typeof api> {
  checkArguments("load", arguments, 0, ["url", "threads", "fma"]);
  checkType("load", "boolean", { fma: options.fma ?? true });
  const given = { ...options, url: options.url?.toString() };
  for (const [name, value] of Object.entries(given)) {
    if (started && value !== undefined && value !== started.options[name as keyof LoadOptions]) {
      throw new SampanError(
        "Runtime",
        `load: the core is already loaded, so its ${name} cannot become ${value}`,
      );
    }
  }
  if (!started) {
    const { url, threads = defaultThreads(), fma = true } = given;
    if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
      const source = given.threads === undefined ? "SAMPAN_THREADS" : "threads";
      throw new SampanError("Value", `load: ${source} must be a number from 1 to ${MAX_THREADS}`);
    }
    if (url?.endsWith("/") === false && ((given.threads ?? 1) > 1 || given.fma)) {
      throw new SampanError("Value", "load: for threads or fma, the url must be that of a folder");
    }
    started = { options: { url, threads, fma }, done: start(threads, fma, url) };
  }
  await started.done;
  return api;
}

async function start(threads: number, fma: boolean, url?: string): Promise<void> {
  const hadWorker = "Worker" in globalThis;
  try {
    const core = await instantiate(threads > 1, fma, url);
    connect(core);
    if (core.PThread) api.setNumThreads(1 + (await startWorkers(core.PThread, threads - 1)));
  } catch (error) {
    started = undefined;
    throw error;
  } finally {
    // Emscripten defines it in Node, where other libraries would then take Node for a browser.
    if (!hadWorker) Reflect.deleteProperty(globalThis, "Worker");
  }
}
