// The store of format 1, which all sites on an origin shared. Each site copies from it and leaves it
// as it is, since another may still run the release that writes it.
import { openDB } from "idb";
import { t } from "../../words/index.js";
import { OWN } from "../address.js";
import { change, type Entry, type Transaction } from "./database.js";
import { addVersion } from "./history.js";

const NAME = "sampan";

type OldEntry = Pick<Entry, "key" | "name" | "revision" | "savedAt">;

async function readAll(): Promise<[OldEntry, string][]> {
  if (!(await indexedDB.databases()).some(({ name }) => name === NAME)) return [];
  const old = await openDB(NAME);
  const transaction = old.transaction(["entries", "notebooks"]);
  const entries: OldEntry[] = await transaction.objectStore("entries").getAll();
  const texts = await Promise.all(
    entries.map(({ key }) => transaction.objectStore("notebooks").get(key)),
  );
  old.close();
  return entries.map((entry, index) => [entry, texts[index]]);
}

async function copy(all: Transaction, old: OldEntry, text: string): Promise<void> {
  const { revision, savedAt } = old;
  const copied = await all.objectStore("imported").get(old.key);
  if (copied === revision) return;
  const present = await all.objectStore("entries").get(old.key);
  const bothChanged = present && present.revision !== copied;
  const [key, name] = bothChanged ? [OWN + revision, t.copyOf(old.name)] : [old.key, old.name];
  const replaced = await all.objectStore("notebooks").get(key);
  if (replaced) await addVersion(all, key, { text: replaced, at: Date.now(), reason: "edit" });
  // Format 1 does not say which of the reader's notebooks came from somebody else.
  const trusted = !old.key.startsWith(OWN);
  await all.objectStore("entries").put({ key, name, revision, savedAt, trusted });
  await all.objectStore("notebooks").put(text, key);
  await all.objectStore("imported").put(revision, old.key);
}

/** Copies each notebook that is new or has changed there since the last time. */
export async function importFormat1(): Promise<void> {
  const notebooks = await readAll();
  if (notebooks.length === 0) return;
  await change("notebooks", async (all) => {
    for (const [entry, text] of notebooks) await copy(all, entry, text);
  });
}
