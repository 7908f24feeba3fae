import type { Contents } from "../formats/contents.js";
import { writeIpynb } from "../formats/ipynb.js";
import { t } from "../words/index.js";
import { OWN } from "./address.js";
import { Archivist } from "./archivist.js";
import { Folder } from "./folder.js";
import { Notebook } from "./notebook.js";
import type { Notices } from "./notices.js";
import type { Runner } from "./runner.js";
import { type Entry, explain } from "./store/database.js";
import * as store from "./store/notebooks.js";
import { newToken } from "./token.js";

const DELAY_MS = 300;

/** A notebook that the store does not have yet has no revision. */
export type Header = Pick<Entry, "key" | "name" | "trusted" | "link"> & { revision?: string };

export interface Surroundings {
  runner: Runner;
  notices: Notices;
  changed(): void;
  /** A write has ended, well or badly. */
  tried(): void;
  /** Another tab had changed the notebook, so this one goes on as a copy, under a new key. */
  forked(autosave: Autosave): void;
}

/** Keeps one notebook and its files in the store, without ever writing over what it has not read. */
export class Autosave {
  readonly notebook: Notebook;
  readonly folder: Folder;
  /** What the store held when the notebook was read or last written. */
  revision: string | undefined;
  trusted: boolean;
  /** Why the last write of the cells failed, if it did. */
  failure: string | undefined;
  #link: string | undefined;
  readonly #archivist = new Archivist();
  #changes = 0;
  #savedChanges = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #writing = Promise.resolve();

  constructor(
    { key, name, trusted, link, revision }: Header,
    contents: Contents,
    private readonly around: Surroundings,
  ) {
    [this.trusted, this.#link, this.revision] = [trusted, link, revision];
    const events = { edited: () => this.touch(), changed: () => around.changed() };
    this.folder = new Folder(key, events);
    this.notebook = new Notebook(key, name, contents, around.runner, around.notices, {
      ...events,
      archiving: (reason, change) => this.#archivist.around(this.notebook, reason, change),
    });
    if (revision) this.#archivist.saw(contents);
  }

  get unsaved(): boolean {
    return this.#changes > this.#savedChanges || this.folder.unsaved;
  }

  touch(): void {
    this.#changes++;
    this.#timer ??= setTimeout(() => this.#flushCells(), DELAY_MS);
    this.around.changed();
  }

  async flush(): Promise<void> {
    await this.#flushCells();
    await this.folder.flush();
    this.around.tried();
  }

  /** Takes up what another tab has saved, unless this one has changes of its own. */
  async catchUp(): Promise<void> {
    const changes = this.#changes;
    if (changes > this.#savedChanges) return;
    const stored = await store.read(this.notebook.key);
    if (!stored || stored.entry.revision === this.revision || changes !== this.#changes) return;
    ({ revision: this.revision, trusted: this.trusted } = stored.entry);
    this.notebook.adopt(stored.entry.name, stored.contents);
    this.#archivist.saw(this.notebook);
  }

  #flushCells(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(() => this.#write());
    return this.#writing;
  }

  async #write(): Promise<void> {
    const changes = this.#changes;
    if (changes === this.#savedChanges) return;
    const { notebook, revision, trusted } = this;
    const { key, name } = notebook;
    try {
      this.#archivist.compare(notebook);
      const earlier = [...this.#archivist.waiting];
      const text = JSON.stringify(writeIpynb(notebook));
      this.revision = await store.write(
        { key, name, trusted, link: this.#link, revision },
        text,
        earlier,
      );
      this.#archivist.waiting.splice(0, earlier.length);
      this.#savedChanges = changes;
      this.failure = undefined;
    } catch (error) {
      if (error instanceof store.Conflict) return this.#fork();
      this.failure = explain(error as Error);
    }
    this.around.tried();
  }

  async #fork(): Promise<void> {
    const { name } = this.notebook;
    Object.assign(this.notebook, { key: OWN + newToken(), name: t.copyOf(name) });
    this.revision = this.#link = undefined;
    this.around.forked(this);
    await this.folder.moveTo(this.notebook.key);
    await this.#write();
  }
}
