import { t } from "../words/index.js";
import type { Notebook } from "./notebook.js";
import * as store from "./store.js";
import { newToken } from "./token.js";

export const OWN = "own/";
const DELAY_MS = 300;

export interface AutosaveEvents {
  /** A write has ended, well or badly. */
  tried(): void;
  /** Another tab had changed the notebook, so this one goes on as a copy, under a new key. */
  forked(): void;
}

/** Keeps one notebook in the store, without ever writing over what it has not read. */
export class Autosave {
  /** Why the last write failed, if it did. */
  failure: string | undefined;
  #changes = 0;
  #savedChanges = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #writing = Promise.resolve();

  constructor(
    readonly notebook: Notebook,
    /** What the store held when the notebook was read or last written. */
    public revision: string | undefined,
    private readonly events: AutosaveEvents,
  ) {}

  get unsaved(): boolean {
    return this.#changes > this.#savedChanges;
  }

  touch(): void {
    this.#changes++;
    this.#timer ??= setTimeout(() => this.flush(), DELAY_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(() => this.#write());
    return this.#writing;
  }

  /** Takes up what another tab has saved, unless this one has changes of its own. */
  async catchUp(): Promise<void> {
    const { key } = this.notebook;
    const [changes, entry] = [this.#changes, await store.entryAt(key)];
    if (this.unsaved || !entry || entry.revision === this.revision) return;
    const stored = await store.read(key);
    if (!stored || changes !== this.#changes) return;
    this.revision = stored.entry.revision;
    this.notebook.adopt(stored.entry.name, stored.contents);
  }

  async #write(): Promise<void> {
    if (!this.unsaved) return;
    const { notebook } = this;
    const changes = this.#changes;
    try {
      this.revision = await store.write(notebook.key, notebook.name, notebook, this.revision);
      this.#savedChanges = changes;
      this.failure = undefined;
    } catch (error) {
      if (error instanceof store.Conflict) return this.#fork();
      const { name, message } = error as Error;
      this.failure = name === "QuotaExceededError" ? t.storeFull : t.storeBlocked(message || name);
    }
    this.events.tried();
  }

  #fork(): Promise<void> {
    const { name } = this.notebook;
    Object.assign(this.notebook, { key: OWN + newToken(), name: t.copyOf(name) });
    this.revision = undefined;
    this.events.forked();
    return this.#write();
  }
}
