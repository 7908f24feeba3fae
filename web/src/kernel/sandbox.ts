// The worker of a notebook that is not trusted. It has an origin of its own, and so no way to the
// store, to the site's stored copy, or even to the site's files, which the page fetches for it.
import { DATA_FILES, FILES } from "virtual:start-files";
import core from "../../../wasm/src/generated/core.wasm?url";
import coreWithFma from "../../../wasm/src/generated/core-fma.wasm?url";
import { type Connection, SITE, WORKER } from "./connection.js";
import { fetchCounted } from "./download.js";
import type { Report, Request } from "./protocol.js";

type Copy = [url: string, contents: Uint8Array<ArrayBuffer>];

/** How much of the start is done once the files are here, as in boot.ts. */
const DOWNLOADED = 0.8;

async function copy(address: string, request?: typeof fetch): Promise<Copy> {
  const url = new URL(address, SITE).href;
  const response = await fetchCounted(url, () => {}, request);
  return [url.split("?")[0], new Uint8Array(await response.arrayBuffer())];
}

/** Python reads these in the middle of a call, when it cannot wait for the page. */
async function copyWheelsAndData(): Promise<Copy[]> {
  const fresh: typeof fetch = (url) => fetch(url, { cache: "no-cache" });
  const index = await copy("wheels/index.json", fresh).catch(() => undefined);
  const wheels = Object.values<{ file: string }>(
    index ? JSON.parse(new TextDecoder().decode(index[1])) : {},
  );
  const paths = [...wheels.map(({ file }) => `wheels/${file}`), ...DATA_FILES];
  // Python names a missing one when code needs it.
  const others = await Promise.all(paths.map((path) => copy(path, fresh).catch(() => undefined)));
  return [index, ...others].filter((found) => found !== undefined);
}

async function copySite(progress: (fraction: number) => void): Promise<Map<Copy[0], Copy[1]>> {
  const python = Object.entries(FILES).map(([path, { hash }]) => `${path}?v=${hash}`);
  const needed = [WORKER, core, coreWithFma, ...python].map(async (url) => [await copy(url)]);
  const all = [...needed, copyWheelsAndData()];
  let done = 0;
  const counted = all.map((copies) =>
    copies.finally(() => progress((DOWNLOADED * ++done) / all.length)),
  );
  return new Map((await Promise.all(counted)).flat());
}

/** A worker without an origin cannot be a module. The bundle imports nothing, and so need not be. */
const asClassicScript = (module: string) =>
  `(async () => {"use strict";${module.replaceAll("import.meta", `({url:${JSON.stringify(WORKER)}})`)}\n})()`;

export function connectInSandbox(receive: (report: Report) => void): Connection {
  const { port1: port, port2 } = new MessageChannel();
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  let isOpen = true;
  const hear = (report: Report) => {
    const isBehind = report[0] === "progress" && report[1] <= DOWNLOADED;
    if (isOpen && !isBehind) receive(report);
  };

  async function start(): Promise<void> {
    const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
    frame.src = `${SITE}sandbox.html`;
    // The body belongs to the views.
    document.head.append(frame);
    const copies = await copySite((fraction) => isOpen && receive(["progress", fraction]));
    const script = asClassicScript(new TextDecoder().decode(copies.get(WORKER)));
    await loaded;
    const inner = frame.contentDocument?.querySelector("iframe")?.contentWindow;
    if (!inner) throw new Error(`${frame.src} did not load`);
    inner.postMessage(script, "*", [port2]);
    port.postMessage({ type: "start", site: SITE, copies } satisfies Request);
  }

  port.onmessage = ({ data }) => hear(data);
  start().catch((error) => hear(["dead", String(error)]));
  return {
    send: (request) => port.postMessage(request),
    close() {
      isOpen = false;
      port.close();
      frame.remove();
    },
  };
}
