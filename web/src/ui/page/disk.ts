// Files on their way to and from the reader's disk.
import { writeIpynb } from "../../formats/ipynb.js";
import type { Notebook } from "../../model/notebook.js";

/** Safari reads the blob some time after the click. */
const KEEP_MS = 60_000;

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}

export function downloadNotebook(notebook: Notebook): void {
  download(`${notebook.name}.ipynb`, `${JSON.stringify(writeIpynb(notebook), null, 1)}\n`);
}

/** Asks for files, and hands them over one after another. */
export function choose(take: (file: File) => Promise<void>, accept = ""): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, accept });
  input.onchange = async () => {
    for (const file of input.files ?? []) await take(file);
  };
  input.click();
}
