// Files on their way to and from the reader's disk.
import { writeIpynb } from "../../formats/ipynb.js";
import { type Given, MAX_FILES } from "../../model/intake.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";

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

export function choose(take: (files: Given[]) => unknown, accept = ""): void {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, accept });
  input.onchange = () => take(Array.from(input.files ?? [], (blob) => ({ path: blob.name, blob })));
  input.click();
}

async function* filesUnder(entry: FileSystemEntry): AsyncGenerator<Given> {
  if (entry.isFile) {
    const blob = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    yield { path: entry.fullPath.slice(1), blob };
    return;
  }
  // A reader gives a folder's entries a hundred at a time.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    for (const inner of entries) yield* filesUnder(inner);
  }
}

/** The files of a drop, with all that its folders hold. */
export async function filesIn({ items }: DataTransfer): Promise<Given[]> {
  // The items can be read only until the first await.
  const dropped = Array.from(items, (item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  const files: Given[] = [];
  for (const [entry, blob] of dropped) {
    if (entry?.isDirectory) {
      for await (const file of filesUnder(entry)) {
        if (files.push(file) > MAX_FILES) throw new Error(t.tooManyFiles(MAX_FILES));
      }
    } else if (blob) {
      files.push({ path: blob.name, blob });
    }
  }
  return files;
}
