// What the reader drops or chooses: notebooks to open, and files for the working folder.
import { MAX_BYTES } from "../formats/contents.js";
import { NOTEBOOK_EXTENSION, readNotebookFile } from "../formats/file.js";
import { folderOf } from "../formats/paths.js";
import { hasCellMarks } from "../formats/script.js";
import { t } from "../words/index.js";
import type { Autosave } from "./autosave.js";
import { type Cell, isCode } from "./cell.js";
import { MAX_FILE_BYTES } from "./folder.js";
import type { Workspace } from "./workspace.js";

/** A file, with its path within what was dropped. */
export interface Given {
  path: string;
  blob: Blob;
}

/** In one drop, or one archive. */
export const MAX_FILES = 20_000;
const LITTER =
  /(^|\/)(__MACOSX\/|__pycache__\/|\.git\/|\.ipynb_checkpoints\/|\.DS_Store$|Thumbs\.db$)/;
const IPYNB = /\.ipynb$/i;

/** Opens a file as a new notebook, which gets the files beside it and below. */
async function openNotebook(
  workspace: Workspace,
  { path, blob }: Given,
  others: Given[] = [],
): Promise<void> {
  const folder = folderOf(path);
  const name = path.slice(folder.length);
  await workspace.notices.attempt(t.couldNotOpen(name), async () => {
    const contents = await readNotebookFile(name, blob);
    const created = workspace.create(
      { name: name.replace(NOTEBOOK_EXTENSION, ""), trusted: false },
      contents,
    );
    const beside = others.filter((other) => other.path !== path && other.path.startsWith(folder));
    created.folder.change(
      beside.map((other) => ({ ...other, path: other.path.slice(folder.length) })),
    );
    await created.flush();
  });
}

/** Each file that is accepted and, after a `.zip`, what it holds. */
async function unpacked({ notices }: Workspace, given: Given[]): Promise<Given[]> {
  const accepted: Given[][] = [];
  for (const file of given) {
    await notices.attempt(t.couldNotAdd(file.path), async () => {
      if (file.blob.size > MAX_FILE_BYTES) throw new Error(t.fileTooLarge);
      // In a private window, the store would keep only a reference to the file on disk.
      accepted.push([{ ...file, blob: await new Response(file.blob.stream()).blob() }]);
    });
    if (!/^[^/]*\.zip$/i.test(file.path) || file.blob.size > MAX_FILE_BYTES) continue;
    await notices.attempt(t.couldNotUnpack(file.path), async () => {
      const { readZip } = await import("../formats/zip.js");
      accepted.push(await readZip(file.blob, { files: MAX_FILES, bytes: MAX_FILE_BYTES }));
    });
  }
  return accepted.flat().filter(({ path }) => !LITTER.test(path));
}

async function add(workspace: Workspace, target: Autosave, given: Given[]): Promise<void> {
  const files = await unpacked(workspace, given);
  if (files.length === 0) return;
  await target.folder.change(files);
  if (target !== workspace.current) return;
  const names = new Set(files.map(({ path }) => path.replace(/\/.*/s, "/")));
  const lone = files.length === 1 && NOTEBOOK_EXTENSION.test(files[0].path) ? files[0] : undefined;
  const notebook = files.find(({ path }) => IPYNB.test(path)) ?? lone;
  workspace.notices.show({
    message: t.filesAdded([...names]),
    topic: "added",
    action: notebook && {
      label: t.openAsNotebook(notebook.path),
      run: () => openNotebook(workspace, notebook, files),
    },
  });
}

/** Puts files where the open notebook's code can read them. No cell starts before they are there. */
export function addFiles(workspace: Workspace, given: Given[]): Promise<void> {
  const adding = workspace.current ? add(workspace, workspace.current, given) : Promise.resolve();
  workspace.runner.hold(adding);
  return adding;
}

/** A Python file is a module, unless it is divided into cells and the open notebook does not import it. */
async function isScript({ path, blob }: Given, { current }: Workspace): Promise<boolean> {
  if (!/^[^/]*\.py$/i.test(path)) return false;
  const isImport = (line: string) =>
    /^\s*(import|from)\s/.test(line) && line.split(/[\s,.]/).includes(path.slice(0, -3));
  if (current?.notebook.cells.some(({ source }) => source.split("\n").some(isImport))) return false;
  return blob.size <= MAX_BYTES && hasCellMarks(await blob.text());
}

/** A Markdown file is data, unless it has code cells and the open notebook does not name it. */
async function isMarkdownNotebook({ path, blob }: Given, { current }: Workspace): Promise<boolean> {
  const isNamed = ({ kind, source }: Cell) => isCode(kind) && source.includes(path);
  if (!/^[^/]*\.md$/i.test(path) || current?.notebook.cells.some(isNamed)) return false;
  const contents = await readNotebookFile(path, blob).catch(() => undefined);
  return contents?.cells.some(({ kind }) => isCode(kind)) ?? false;
}

export async function openNotebooks(workspace: Workspace, files: Given[]): Promise<void> {
  const { notices } = workspace;
  const complaints = [];
  for (const file of files) {
    const before = new Set(notices.all);
    await openNotebook(workspace, file);
    complaints.push(...notices.all.filter((notice) => !before.has(notice)));
  }
  // Opening a notebook has cleared the notices about those before it.
  for (const notice of complaints) notices.show(notice);
}

/** Opens each notebook that is dropped outside a folder, and gives the last the other files. */
export function receive(workspace: Workspace, dropping: Promise<Given[]>): void {
  workspace.runner.hold(sort(workspace, dropping));
}

async function sort(workspace: Workspace, dropping: Promise<Given[]>): Promise<void> {
  const dropped = (await workspace.notices.attempt(t.couldNotAdd(t.theDrop), () => dropping)) ?? [];
  let notebooks = dropped.filter(({ path }) => IPYNB.test(path) && !path.includes("/"));
  if (dropped.length === 1 && (await isScript(dropped[0], workspace))) notebooks = dropped;
  // Beside an .ipynb, it is more likely a README.
  for (const file of notebooks.length === 0 ? dropped : []) {
    if (await isMarkdownNotebook(file, workspace)) notebooks.push(file);
  }
  await openNotebooks(workspace, notebooks);
  await addFiles(
    workspace,
    dropped.filter((file) => !notebooks.includes(file)),
  );
}
