// Downloads from the site that `sampan site --notebooks` wrote.
import { isStandIn } from "../kernel/download.js";
import type { Hosted } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import { decoded } from "./address.js";

/** Cells stop waiting for a file of which nothing has come for so long. */
const SILENCE_MS = 5000;

export async function fetchFile(url: string, onPiece = () => {}): Promise<Blob> {
  const { ok, headers, body } = await fetch(url, { cache: "no-cache" });
  if (!ok || isStandIn(url, headers.get("Content-Type"))) {
    throw new Error(t.notOnTheSite(decoded(url)));
  }
  const watch: Transformer<Uint8Array, Uint8Array> = {
    transform(piece, output) {
      onPiece();
      output.enqueue(piece);
    },
  };
  return new Response(body?.pipeThrough(new TransformStream(watch))).blob();
}

export interface FileEvents {
  arrived(path: string, hosted: Hosted, blob: Blob): void;
  failed(path: string, cause: string): void;
  /** It may still arrive. */
  late(path: string): void;
}

/** Returns once each file has arrived, has failed or is late. */
export function fetchFiles(files: [string, Hosted][], events: FileEvents): Promise<void> {
  const waiting = new Map(files);
  const { promise, resolve } = Promise.withResolvers<void>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let hasGivenUp = false;
  // One timer serves all, since the browser makes most of many files wait for their turn.
  const heard = () => {
    clearTimeout(timer);
    if (waiting.size === 0 || hasGivenUp) return resolve();
    timer = setTimeout(() => {
      hasGivenUp = true;
      for (const path of waiting.keys()) events.late(path);
      resolve();
    }, SILENCE_MS);
  };
  for (const [path, hosted] of waiting) {
    fetchFile(hosted.url, heard)
      .then(
        (blob) => events.arrived(path, hosted, blob),
        (error) => events.failed(path, error.message),
      )
      .then(() => waiting.delete(path) && heard());
  }
  heard();
  return promise;
}
