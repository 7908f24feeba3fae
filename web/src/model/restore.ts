import { readIpynb } from "../formats/ipynb.js";
import { t } from "../words/index.js";
import type { Autosave } from "./autosave.js";
import type { Version } from "./store/database.js";
import { contentsOfVersion } from "./store/history.js";

/** What it replaces goes to the history in its turn. */
export async function restore({ notebook, folder }: Autosave, version: Version): Promise<void> {
  const stored = await contentsOfVersion(version);
  if (stored === undefined) throw new Error(t.versionExpired);
  if (stored instanceof Blob) return folder.change([{ path: version.path ?? "", blob: stored }]);
  const contents = readIpynb(JSON.parse(stored));
  // The versions that typing makes have no images of their own.
  const images = new Map(notebook.cells.map(({ id, kept }) => [id, kept.attachments]));
  for (const { id, kept } of contents.cells) kept.attachments ??= images.get(id);
  notebook.replace(contents, "restore");
}
