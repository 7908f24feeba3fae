// Notebooks in IndexedDB. docs/notebook.md describes the format, which every later release must read.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Contents } from "../formats/contents.js";
import { readIpynb, writeIpynb } from "../formats/ipynb.js";
import { t } from "../words/index.js";
import { newToken } from "./token.js";

const FORMAT = 1;

export interface Entry {
  format: number;
  key: string;
  name: string;
  /** New with each write, by which a tab can tell that another has written. */
  revision: string;
  savedAt: number;
}

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  /** The text of an `.ipynb` for each entry. It is apart so that a listing need not read it. */
  notebooks: { key: string; value: string };
}

/** Another tab has written the notebook since this one read it. */
export class Conflict extends Error {}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => {
    connection = undefined;
  };
  connection ??= openDB<Schema>("sampan", 1, {
    upgrade(created) {
      created.createObjectStore("entries", { keyPath: "key" });
      created.createObjectStore("notebooks");
    },
    // A later release, open in another tab, is waiting to upgrade.
    blocking(_current, _next, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  connection.catch(forget);
  return connection;
}

export const list = async (): Promise<Entry[]> => (await database()).getAll("entries");

export const entryAt = async (key: string) => (await database()).get("entries", key);

export async function read(key: string): Promise<{ entry: Entry; contents: Contents } | undefined> {
  const transaction = (await database()).transaction(["entries", "notebooks"]);
  const [entry, text] = await Promise.all([
    transaction.objectStore("entries").get(key),
    transaction.objectStore("notebooks").get(key),
  ]);
  if (!entry) return undefined;
  if (entry.format > FORMAT) throw new Error(t.newerFormat);
  return { entry, contents: readIpynb(JSON.parse(text ?? "")) };
}

/** Returns the new revision. `over` is the one that the caller knows, if it knows one. */
export async function write(
  key: string,
  name: string,
  contents: Contents,
  over: string | undefined,
): Promise<string> {
  const text = JSON.stringify(writeIpynb(contents));
  const entry = { format: FORMAT, key, name, revision: newToken(), savedAt: Date.now() };
  const transaction = (await database()).transaction(["entries", "notebooks"], "readwrite");
  const put = async () => {
    const present = await transaction.objectStore("entries").get(key);
    if (present && present.revision !== over) throw new Conflict();
    await transaction.objectStore("notebooks").put(text, key);
    await transaction.objectStore("entries").put(entry);
  };
  await Promise.all([put(), transaction.done]);
  return entry.revision;
}

export async function remove(key: string): Promise<void> {
  const transaction = (await database()).transaction(["entries", "notebooks"], "readwrite");
  await Promise.all([
    transaction.objectStore("entries").delete(key),
    transaction.objectStore("notebooks").delete(key),
    transaction.done,
  ]);
}
