/** Downloads that outlast the page in its Cache Storage, since the HTTP cache drops large files. */
import { SampanError } from "./errors.js";
import { chunksOf } from "./reader.js";

export interface Progress {
  /** The bytes so far. */
  loaded: number;
  /** All the bytes, if the server has told. */
  total?: number;
}

export interface FetchOptions {
  /** Called for each chunk, from the network or from the cache. */
  onProgress?: (progress: Progress) => void;
  /** Set this to false to neither use a stored copy nor keep one. */
  cache?: boolean;
  /** For the request, such as an `Authorization`. */
  headers?: HeadersInit;
  signal?: AbortSignal;
}

const CACHE = "sampan-models";
const ignore = () => undefined;

/** Gives `read` the bytes at `url`. They are stored only if it reads them all, and succeeds. */
export async function download<T>(
  url: string | URL,
  { onProgress, cache: isWanted = true, headers, signal }: FetchOptions,
  read: (chunks: AsyncGenerator<Uint8Array>, likelyLength: number) => Promise<T>,
): Promise<T> {
  const cache = isWanted ? await openCache() : undefined;
  const send = (method: string) =>
    fetch(url, { method, headers, signal, cache: isWanted && !cache ? "default" : "no-store" });
  const stored = await cache?.match(url).catch(ignore);
  const response =
    stored && isCurrent(stored, await send("HEAD").catch(ignore)) ? stored : await send("GET");
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new SampanError(
      "Runtime",
      `fetchModel: ${url} answered with the status ${response.status}`,
    );
  }

  const header = (name: string) => response.headers.get(name) ?? "";
  const length = header("Content-Encoding") ? 0 : Number(header("Content-Length"));
  const mayStore = cache && response !== stored && !header("Cache-Control").includes("no-store");
  const copy = mayStore ? newEntry(cache, url, response.headers) : undefined;
  let isWhole = false;
  async function* chunks(body: ReadableStream<Uint8Array>) {
    let loaded = 0;
    for await (const chunk of chunksOf(body)) {
      signal?.throwIfAborted();
      loaded += chunk.length;
      // Another origin hides its Content-Encoding, and so its length may be that of fewer bytes.
      onProgress?.({ loaded, total: loaded <= length ? length : undefined });
      yield chunk;
      await copy?.write(chunk);
    }
    isWhole = true;
  }
  try {
    const result = await read(chunks(response.body), length || 0);
    if (isWhole) await copy?.commit();
    return result;
  } catch (error) {
    const isRefused = error instanceof SampanError && error.kind === "Value";
    if (response === stored && isRefused) await cache?.delete(url);
    throw error;
  } finally {
    copy?.discard();
  }
}

/** Node, a page that is not on HTTPS and a sandboxed frame have none. */
async function openCache(): Promise<Cache | undefined> {
  try {
    return await caches.open(CACHE);
  } catch {
    return undefined;
  }
}

/** A stored copy also serves while the server cannot be reached. */
function isCurrent(stored: Response, latest?: Response): boolean {
  if (!latest || (latest.status >= 500 && latest.status !== 501)) return true;
  const version = ({ headers }: Response) =>
    headers.get("ETag")?.replace("W/", "") ?? headers.get("Last-Modified");
  return latest.ok && version(stored) !== null && version(stored) === version(latest);
}

/**
 * An entry that takes a chunk at a time, where a clone of the response would pile them up in memory.
 * If the cache is full, it drops them.
 */
function newEntry(cache: Cache, url: string | URL, headers: Headers) {
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  let hasFailed = false;
  const put = cache.put(url, new Response(readable, { headers })).catch(() => {
    hasFailed = true;
  });
  return {
    write: (chunk: Uint8Array) =>
      hasFailed || Promise.race([put, writer.write(chunk).catch(ignore)]),
    commit() {
      writer.close().catch(ignore);
      return put;
    },
    discard: () => void writer.abort().catch(ignore),
  };
}
