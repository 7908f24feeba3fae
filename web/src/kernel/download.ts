const realFetch = fetch;

/** Some hosts answer for every missing file with the front page. */
export const isStandIn = (path: string, type: string | null) =>
  type?.startsWith("text/html") && !/\.html?$/i.test(path);

/** Tells `count` the size of each piece as it arrives, whether or not anything reads it yet. */
export async function fetchCounted(
  url: string | URL,
  count: (bytes: number) => void,
  request: (url: string) => Promise<Response> = realFetch,
): Promise<Response> {
  const [name] = String(url).split("?");
  const { ok, status, headers, body } = await request(String(url)).catch(() => {
    throw new Error(`${name} could not be reached`);
  });
  if (!ok) throw new Error(`${name} answered with status ${status}`);
  if (isStandIn(name, headers.get("Content-Type")))
    throw new Error(`${name} answered with a web page`);
  const counter: Transformer<Uint8Array, Uint8Array> = {
    transform(piece, output) {
      count(piece.length);
      output.enqueue(piece);
    },
  };
  return new Response(
    body?.pipeThrough(new TransformStream(counter, undefined, { highWaterMark: Infinity })),
  );
}

/** Neither Pyodide nor Emscripten takes a download that has begun, or reports how far one is. */
export async function withFetch<T>(
  substitute: (url: string | URL) => Promise<Response>,
  action: () => Promise<T>,
): Promise<T> {
  globalThis.fetch = substitute as typeof fetch;
  try {
    return await action();
  } finally {
    globalThis.fetch = realFetch;
  }
}

/**
 * Pyodide waits for ever, without a word, if its WebAssembly fails to arrive or is served with the
 * wrong media type. While `start` runs, the first is an error and the second does no harm.
 */
export function watchWasmDownloads<T>(start: () => Promise<T>): Promise<T> {
  const { instantiateStreaming } = WebAssembly;
  return new Promise<T>((resolve, reject) => {
    WebAssembly.instantiateStreaming = async (source, imports) => {
      try {
        const { body } = await source;
        const headers = { "Content-Type": "application/wasm" };
        return await instantiateStreaming(new Response(body, { headers }), imports);
      } catch (error) {
        reject(error);
        throw error;
      }
    };
    start().then(resolve, reject);
  }).finally(() => {
    WebAssembly.instantiateStreaming = instantiateStreaming;
  });
}
