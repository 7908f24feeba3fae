// A notebook as the tail of a link: its `.ipynb` without outputs, deflated, in base64url.
import { withoutResults } from "../model/cell.js";
import { t } from "../words/index.js";
import { type Contents, MAX_BYTES } from "./contents.js";
import { readNotebookFile } from "./file.js";
import { writeIpynb } from "./ipynb.js";

/** Firefox takes no longer address than a megabyte. */
const MAX_LENGTH = 1_000_000;

export async function writeLink(contents: Contents): Promise<string> {
  const cells = contents.cells.map(withoutResults);
  const json = new Blob([JSON.stringify(writeIpynb({ ...contents, cells }))]);
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await deflated.arrayBuffer());
  if ((bytes.length * 4) / 3 > MAX_LENGTH) throw new Error(t.tooLongForALink);
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A short link can inflate to gigabytes, so this gives up just past the limit on files. */
async function inflate(code: string): Promise<Blob> {
  const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
  const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  const reader = deflated.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces: BlobPart[] = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const { value } = await reader.read();
    if (!value) break;
    pieces.push(value);
    size += value.length;
  }
  await reader.cancel();
  return new Blob(pieces);
}

export async function readLink(code: string): Promise<Contents> {
  const file = await inflate(code).catch(() => Promise.reject(new Error(t.brokenLink)));
  return readNotebookFile(".ipynb", file);
}
