// The worker's way to the site's files: from the host, or in a sandbox through the page.
import { isStandIn } from "./download.js";
import type { Sandbox } from "./protocol.js";
import type { TicketChannel } from "./tickets.js";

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

function downloadNow(url: URL, site: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  // The site may have been written anew. Another origin would have to allow the header first.
  if (url.origin === location.origin) request.setRequestHeader("Cache-Control", "max-age=0");
  request.send();
  const isFrontPage =
    url.href.startsWith(site) && isStandIn(url.pathname, request.getResponseHeader("Content-Type"));
  return request.status === 200 && !isFrontPage ? new Uint8Array(request.response) : undefined;
}

export const hostedSite = (url: string): Site => ({
  url,
  fetch: fetch.bind(globalThis),
  runScript: (script) => import(/* @vite-ignore */ script),
  read: (address) => downloadNow(new URL(address, url), url),
});

export function copiedSite(url: string, { copies }: Sandbox, channel: TicketChannel): Site {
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
      if (!file.href.startsWith(url)) return downloadNow(file, url);
      postMessage(["wanted", file.href]);
      return channel.receive() ?? undefined;
    },
  };
}
