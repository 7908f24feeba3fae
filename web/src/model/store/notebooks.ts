import type { Contents } from "../../formats/contents.js";
import { readIpynb } from "../../formats/ipynb.js";
import { newToken } from "../token.js";
import { change, database, type Entry } from "./database.js";
import { addVersion, type Snapshot } from "./history.js";

/** Another tab has written the notebook since this one read it. */
export class Conflict extends Error {}

/** With those that are deleted. */
export const list = async (): Promise<Entry[]> => (await database()).getAll("entries");

export async function read(key: string): Promise<{ entry: Entry; contents: Contents } | undefined> {
  const transaction = (await database()).transaction(["entries", "notebooks"]);
  const [entry, text] = await Promise.all([
    transaction.objectStore("entries").get(key),
    transaction.objectStore("notebooks").get(key),
  ]);
  return entry && { entry, contents: readIpynb(JSON.parse(text ?? "")) };
}

/**
 * Writes over the revision in `entry`, if it has one, and brings a deleted notebook back.
 * Returns the new revision.
 */
export function write(
  entry: Omit<Entry, "revision" | "savedAt"> & { revision?: string },
  text: string,
  earlier: Snapshot[],
): Promise<string> {
  const revision = newToken();
  return change("notebooks", async (all) => {
    const present = await all.objectStore("entries").get(entry.key);
    if (present && present.revision !== entry.revision) throw new Conflict();
    await Promise.all([
      all.objectStore("notebooks").put(text, entry.key),
      all.objectStore("entries").put({ ...entry, revision, savedAt: Date.now() }),
      ...earlier.map((snapshot) => addVersion(all, entry.key, snapshot)),
    ]);
    return revision;
  });
}

/** A deleted notebook stays whole, with its files, until its history expires. */
export function setDeleted(key: string, isDeleted: boolean): Promise<void> {
  return change("notebooks", async (all) => {
    const entry = await all.objectStore("entries").get(key);
    const deletedAt = isDeleted ? Date.now() : undefined;
    if (entry) await all.objectStore("entries").put({ ...entry, deletedAt });
  });
}
