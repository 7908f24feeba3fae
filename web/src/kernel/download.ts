/** Blocks until the file is here, which a worker may do. Undefined if the site has no such file. */
export function downloadNow(url: URL): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  // Some hosts answer for every missing file with the front page.
  const isPage = request.getResponseHeader("Content-Type")?.startsWith("text/html");
  return request.status === 200 && !isPage ? new Uint8Array(request.response) : undefined;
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
        const { ok, status, url, body } = await source;
        if (!ok) throw new Error(`${url} answered with status ${status}`);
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
