// The site's IndexedDB database. docs/saving.md describes its format, which every later release must read.
import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { t } from "../../words/index.js";

const FORMAT = 2;
/** Each site on an origin has its own. */
const NAME = `sampan ${new URL(".", document.baseURI).pathname}`;

export interface Entry {
  key: string;
  name: string;
  /** New with each write, by which a tab can tell that another has written. */
  revision: string;
  savedAt: number;
  trusted: boolean;
  /** The digest of the link in which the notebook came. */
  link?: string;
  deletedAt?: number;
}

/** An earlier state of a notebook or, with a path, of one of its files. */
export interface Version {
  key: string;
  id: string;
  /** When it was replaced. */
  at: number;
  reason: "edit" | "deleteCell" | "reset" | "restore" | "undo" | "replaceFile" | "removeFile";
  /** A line of the notebook that the next state lacks. */
  excerpt?: string;
  path?: string;
  size?: number;
}

type Within = [key: string, name: string];

interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  /** The text of an `.ipynb` for each entry. It is apart so that a listing need not read it. */
  notebooks: { key: string; value: string };
  files: { key: Within; value: { key: string; path: string; id: string; size: number } };
  versions: { key: Within; value: Version };
  /** What each file and version holds, by its id. A file becomes a version without being copied. */
  contents: { key: Within; value: Blob | ArrayBuffer | string };
  /** The revision that each notebook of format 1 had when it was last copied. */
  imported: { key: string; value: string };
}

const STORES = ["entries", "notebooks", "files", "versions", "contents", "imported"] as const;

export type Transaction = IDBPTransaction<Schema, typeof STORES, "readwrite">;
export type Topic = "notebooks" | "files";

let connection: Promise<IDBPDatabase<Schema>> | undefined;
const otherTabs = new BroadcastChannel(NAME);

// WebKit keeps a page that the reader has left, and its connection then blocks the next visit's.
addEventListener("pagehide", () => {
  connection?.then((open) => open.close()).catch(() => {});
  connection = undefined;
});

export function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => {
    connection = undefined;
  };
  connection ??= openDB<Schema>(NAME, FORMAT, {
    upgrade(created) {
      created.createObjectStore("entries", { keyPath: "key" });
      created.createObjectStore("notebooks");
      created.createObjectStore("files", { keyPath: ["key", "path"] });
      created.createObjectStore("versions", { keyPath: ["key", "id"] });
      created.createObjectStore("contents");
      created.createObjectStore("imported");
    },
    // A later release, open in another tab, is waiting to upgrade.
    blocking(_current, _next, event) {
      (event.target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  }).catch((error: Error) => {
    forget();
    throw error.name === "VersionError" ? new Error(t.newerFormat) : error;
  });
  return connection;
}

/** The keys of all that belongs to one notebook. An array sorts after every string. */
export const within = (key: string): IDBKeyRange => IDBKeyRange.bound([key], [key, []]);

export const asBlob = (stored: Blob | ArrayBuffer): Blob =>
  stored instanceof Blob ? stored : new Blob([stored]);

/** Makes all of a change or none, and then tells the other tabs. */
export async function change<T>(topic: Topic, act: (all: Transaction) => Promise<T>): Promise<T> {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const acting = act(transaction).catch((error) => {
    // A request that fails has aborted it already, and only the transaction knows of a full store.
    if (transaction.error) throw transaction.error;
    if (!(error instanceof DOMException)) transaction.abort();
    throw error;
  });
  const [result] = await Promise.all([acting, transaction.done]);
  otherTabs.postMessage(topic);
  return result;
}

export function onChangeElsewhere(listener: (topic: Topic) => void): void {
  otherTabs.addEventListener("message", ({ data }) => listener(data));
}

/** Why a write has failed, in the reader's words. */
export function explain({ name, message }: Error): string {
  return name === "QuotaExceededError" ? t.storeFull : t.storeBlocked(message || name);
}
