// Earlier versions and deleted notebooks, which can be restored for a time.
import { newToken } from "../token.js";
import { asBlob, change, database, type Transaction, type Version, within } from "./database.js";

export const KEPT_DAYS = 30;
const DAY_MS = 86_400_000;

/** A state of a notebook on its way to the history. */
export interface Snapshot extends Pick<Version, "at" | "reason" | "excerpt"> {
  text: string;
}

export async function addVersion(all: Transaction, key: string, snapshot: Snapshot): Promise<void> {
  const [{ text, ...version }, id] = [snapshot, newToken()];
  await all.objectStore("contents").put(text, [key, id]);
  await all.objectStore("versions").put({ ...version, key, id });
}

export async function removeVersion(all: Transaction, { key, id }: Version): Promise<void> {
  await all.objectStore("versions").delete([key, id]);
  await all.objectStore("contents").delete([key, id]);
}

/** The newest comes first. */
export async function versionsOf(key: string): Promise<Version[]> {
  return (await (await database()).getAll("versions", within(key))).sort((a, b) => b.at - a.at);
}

/** The text of an `.ipynb`, or a file. Undefined if the version has expired since it was listed. */
export async function contentsOfVersion({ key, id }: Version): Promise<Blob | string | undefined> {
  const stored = await (await database()).get("contents", [key, id]);
  return typeof stored === "object" ? asBlob(stored) : stored;
}

async function removeNotebook(all: Transaction, key: string): Promise<void> {
  for (const name of ["entries", "notebooks"] as const) await all.objectStore(name).delete(key);
  for (const name of ["files", "versions", "contents"] as const) {
    await all.objectStore(name).delete(within(key));
  }
}

/** Removes for good the versions and the deleted notebooks that are older than this. */
export function expire(days = KEPT_DAYS): Promise<void> {
  const limit = Date.now() - days * DAY_MS;
  return change("notebooks", async (all) => {
    const versions = await all.objectStore("versions").getAll();
    await Promise.all(
      versions.map((version) => version.at <= limit && removeVersion(all, version)),
    );
    for (const { key, deletedAt = Infinity } of await all.objectStore("entries").getAll()) {
      if (deletedAt <= limit) await removeNotebook(all, key);
    }
  });
}
