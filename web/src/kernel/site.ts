// The worker's way to the site's files: from the host, or in a sandbox from the page's copies.
import { isPage } from "./download.js";

declare function importScripts(url: string): void;

export interface Site {
  url: string;
  /** The most that the core may start. */
  threads?: number;
  fetch(url: string): Promise<Response>;
  runScript(url: string): Promise<unknown>;
  /** Blocks until the file is here, which a worker may do. Undefined if there is no such file. */
  read(address: string): Uint8Array | undefined;
}

function downloadNow(url: URL): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  // The site may have been written anew. Another origin would have to allow the header first.
  if (url.origin === location.origin) request.setRequestHeader("Cache-Control", "max-age=0");
  request.send();
  const found = request.status === 200 && !isPage(request.getResponseHeader("Content-Type"));
  return found ? new Uint8Array(request.response) : undefined;
}

export const hostedSite = (url: string): Site => ({
  url,
  fetch: fetch.bind(globalThis),
  runScript: (script) => import(/* @vite-ignore */ script),
  read: (address) => downloadNow(new URL(address, url)),
});

export function copiedSite(url: string, copies: Map<string, Uint8Array<ArrayBuffer>>): Site {
  const copyOf = (address: string) => copies.get(address.split("?")[0]);
  return {
    url,
    threads: 1,
    async fetch(file) {
      const copy = copyOf(file);
      return copy ? new Response(copy) : new Response(null, { status: 404 });
    },
    runScript: async (script) =>
      importScripts(
        URL.createObjectURL(new Blob([copyOf(script) ?? ""], { type: "text/javascript" })),
      ),
    read(address) {
      const file = new URL(address, url);
      return file.href.startsWith(url) ? copyOf(file.href) : downloadNow(file);
    },
  };
}
