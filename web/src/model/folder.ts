import type { FileChange, Hosted } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import { explain } from "./store/database.js";
import * as store from "./store/files.js";
import { newToken } from "./token.js";

export type Files = Map<string, store.StoredFile>;

/** A file of the reader's has a blob. One of the class's is hosted. */
export interface FolderFile {
  id: string;
  blob?: Blob;
  hosted?: Hosted;
}

export const MAX_FILE_BYTES = 2 ** 30;
/** A larger file is written alone, so that the others are saved even if it does not fit. */
const BATCHED_BYTES = 2 ** 20;

export interface FolderEvents {
  /** The files, or the state of their saving, have changed. */
  changed(): void;
  /** The reader's own files have. */
  edited(): void;
}

/**
 * The files that a notebook's code sees, by their paths from its working folder: the reader's, which
 * are stored, over those of the class.
 */
export class Folder {
  /** Why some files could not be written, if so. */
  failure: string | undefined;
  own: Files = new Map();
  readonly taught = new Map<string, FolderFile>();
  /** Where the working folder lies in the class's course. */
  place = "";
  /** Files of the class that code has removed. The next kernel has them again. */
  readonly #hidden = new Set<string>();
  readonly #unsaved = new Map<string, store.FileWrite>();
  #queue = Promise.resolve();

  constructor(
    private key: string,
    private readonly events: FolderEvents,
  ) {}

  get unsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  get files(): Map<string, FolderFile> {
    const taught = [...this.taught].filter(([path]) => !this.#hidden.has(path));
    return new Map<string, FolderFile>([...taught, ...this.own]);
  }

  teach(place: string, files: [path: string, Hosted][]): void {
    this.place = place;
    for (const [path, hosted] of files) this.taught.set(path, { id: newToken(), hosted });
  }

  /** Returns once the store has the changes, or has refused them. */
  change(changes: FileChange[]): Promise<void> {
    for (const { path, blob, again } of changes) {
      const file = blob && { id: newToken(), blob };
      const waiting = this.#unsaved.get(path);
      const interim = again ? (waiting?.interim ?? this.own.get(path)?.id) : undefined;
      this.#unsaved.set(path, { path, file, interim });
      if (file) this.own.set(path, file);
      else this.own.delete(path);
    }
    this.events.edited();
    return this.flush();
  }

  changeByCode(changes: FileChange[]): void {
    for (const { path, blob } of changes) if (!blob) this.#hidden.add(path);
    this.change(changes);
  }

  showAllTaught(): void {
    this.#hidden.clear();
  }

  /** Goes on as the folder of a copy of the notebook. */
  moveTo(key: string): Promise<void> {
    this.#then(async () => {
      this.key = key;
      for (const [path, file] of this.own) this.#unsaved.set(path, { path, file });
    });
    return this.flush();
  }

  flush(): Promise<void> {
    return this.#then(() => this.#write());
  }

  /** Takes up what the store has, but for the files that it has yet to get from here. */
  load(): Promise<void> {
    return this.#then(() => this.#read(this.own));
  }

  #then(step: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(step).finally(() => this.events.changed());
    this.#queue = done.catch(() => {});
    return done;
  }

  async #read(known: Files): Promise<void> {
    const stored = await store.read(this.key, known);
    for (const { path, file } of this.#unsaved.values()) {
      if (file) stored.set(path, file);
      else stored.delete(path);
    }
    this.own = stored;
  }

  async #write(): Promise<void> {
    if (!this.unsaved) return;
    const all = [...this.#unsaved.values()];
    const isLarge = ({ file }: store.FileWrite) => (file?.blob.size ?? 0) > BATCHED_BYTES;
    const batches = [
      all.filter((one) => !isLarge(one)),
      ...all.filter(isLarge).map((one) => [one]),
    ];
    const failures = [];
    for (const batch of batches) if (batch.length > 0) failures.push(await this.#writeBatch(batch));
    this.failure = failures.find(Boolean);
    // The store's own copies take no memory.
    const untouched = new Map(this.own);
    for (const { path } of all) untouched.delete(path);
    await this.#read(untouched).catch(() => {});
  }

  /** Returns why it has failed, if it has. */
  async #writeBatch(batch: store.FileWrite[]): Promise<string | undefined> {
    const [{ path, file }] = batch;
    const failed = (cause: string) => t.fileNotSaved(path, batch.length, cause);
    if (file && file.blob.size > MAX_FILE_BYTES) return failed(t.fileTooLarge);
    try {
      await store.write(this.key, batch);
    } catch (error) {
      return failed(explain(error as Error));
    }
    for (const one of batch)
      if (this.#unsaved.get(one.path) === one) this.#unsaved.delete(one.path);
    return undefined;
  }
}
