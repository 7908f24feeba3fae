import * as api from "./api.js";
import { connect } from "./bridge.js";
import { checkOptions } from "./dispatch.js";
import { SampanError } from "./errors.js";
import instantiate from "./generated/core.js";

export interface LoadOptions {
  /** Where core.wasm is, if not beside the package's code. */
  url?: string | URL;
}

let started: { url?: string; done: Promise<void> } | undefined;

/** Fetches and starts the core, once, and gives the library. A load that failed can be retried. */
export async function load(options: LoadOptions = {}): Promise<typeof api> {
  checkOptions("load", options, ["url"]);
  const url = options.url?.toString();
  if (started && url !== undefined && url !== started.url) {
    throw new SampanError(
      "Runtime",
      `load: the core is already loaded, so it cannot come from ${url}`,
    );
  }
  started ??= { url, done: start(url) };
  await started.done;
  return api;
}

async function start(url?: string): Promise<void> {
  try {
    connect(await instantiate(url === undefined ? {} : { locateFile: () => url }));
  } catch (error) {
    started = undefined;
    throw error;
  }
}
