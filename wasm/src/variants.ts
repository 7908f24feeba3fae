/** The builds of the core, and which of them this engine can run. */
import type { Core } from "./generated/core.js";

// Each is named in full, so that bundlers find them all. Only the chosen one is fetched.
const VARIANTS = {
  core: () => import("./generated/core.js"),
  "core-fma": () => import("./generated/core-fma.js"),
  "core-threads": () => import("./generated/core-threads.js"),
  "core-fma-threads": () => import("./generated/core-fma-threads.js"),
};

/** A module whose one function takes a vector `v` and returns `f32x4.relaxed_madd(v, v, v)`. */
const FMA_PROBE = Uint8Array.of(
  ...[0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0],
  ...[10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133, 2, 11],
);

/** In development, Vite before 8 moves a package's code to its cache, away from its other files. */
function folderLeftBehind(): string | undefined {
  const { href } = new URL("./generated/core.wasm", import.meta.url);
  const [modules, moved] = href.split("/.vite/deps/");
  return moved && `${modules}/sampan/dist/wasm/src/generated/`;
}

/**
 * Starts the fastest variant that works, and if all fail throws the error of the plainest. `url` is
 * that of a folder with all of them, or of core.wasm alone.
 */
export async function instantiate(
  threads: boolean,
  fma: boolean,
  url = folderLeftBehind(),
): Promise<Core> {
  const isFolder = url?.endsWith("/") ?? true;
  const options =
    url === undefined ? {} : { locateFile: (file: string) => url + (isFolder ? file : "") };
  const alone = isFolder && fma && WebAssembly.validate(FMA_PROBE) ? "core-fma" : "core";
  // Node has no notion of isolation, and always shares memory.
  const shares = isFolder && threads && (globalThis.crossOriginIsolated ?? "process" in globalThis);
  const ranked = new Set([shares ? (`${alone}-threads` as const) : alone, alone, "core"] as const);
  let failure: unknown;
  for (const name of ranked) {
    try {
      return await (await VARIANTS[name]()).default({ ...options });
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
