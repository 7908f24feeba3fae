// Downloads a published file to the cache, which it reaches only when its hash is right.
import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { isOffline } from "../../python/host/settings.js";
import { fileName, hashCheck, type Published, pathInCache } from "./published.js";

/** The size is 0 where it is unknown. */
type Progress = (arrived: number, size: number) => void;

const SILENCE_MS = 20_000;

async function* checkedPieces(file: Published, progress: Progress) {
  if (isOffline()) throw new Error("SAMPAN_OFFLINE is set");
  const controller = new AbortController();
  const silence = setTimeout(() => controller.abort(new Error("timed out")), SILENCE_MS);
  try {
    const { ok, status, headers, body } = await fetch(file.url, {
      headers: { "Accept-Encoding": "identity" },
      // No address is asked but those in the table.
      redirect: "manual",
      signal: controller.signal,
    });
    if (!ok) throw new Error(`the server answered with status ${status}`);
    const check = hashCheck(file);
    let arrived = 0;
    for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
      silence.refresh();
      check.update(piece);
      arrived += piece.length;
      progress(arrived, Number(headers.get("Content-Length")));
      yield piece;
    }
    const problem = check.problem();
    if (problem) throw new Error(problem);
  } finally {
    clearTimeout(silence);
    controller.abort();
  }
}

/** Returns the file's path. */
export async function download(file: Published, progress: Progress): Promise<string> {
  const path = pathInCache(file);
  const draft = `${path}.${randomUUID()}.part`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, checkedPieces(file, progress));
    await rename(draft, path);
    return path;
  } catch (error) {
    await rm(draft).catch(() => {});
    const { message } = ((error as Error).cause ?? error) as Error;
    throw new Error(
      `${file.url} was not downloaded: ${message || error}. If you have ${fileName(file)}, put ` +
        `it in DIR/${file.folder}, and set SAMPAN_DATA to DIR`,
    );
  }
}
