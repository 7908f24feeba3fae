import { locale } from "../words/index.js";
import { OWN } from "./address.js";
import type { Autosave } from "./autosave.js";
import { CLASS, Classroom } from "./classroom.js";
import type { Entry } from "./store/database.js";
import { list } from "./store/notebooks.js";

export interface Listed {
  key: string;
  title: string;
}

/** Which notebooks there are: the teacher's, those in the store, and those that it lacks so far. */
export class Shelf {
  classroom = new Classroom();
  #entries: Entry[] = [];
  /** The open notebook, and those that were left before the store had them. */
  readonly inMemory = new Set<Autosave>();

  /** The reader's own notebooks by name, with their work on those that the class no longer has. */
  get own(): Listed[] {
    const unsaved = [...this.inMemory].filter(({ unsaved }) => unsaved);
    const all = [...this.#present, ...unsaved.map(({ notebook }) => notebook)];
    return Array.from(new Map(all.map(({ key, name }) => [key, name])), ([key, title]) => ({
      key,
      title,
    }))
      .filter(({ key }) => this.isOwn(key))
      .sort((a, b) => a.title.localeCompare(b.title, locale, { numeric: true }));
  }

  /** The latest comes first. */
  get deleted(): (Entry & { deletedAt: number })[] {
    return this.#entries
      .filter((entry): entry is Entry & { deletedAt: number } => entry.deletedAt !== undefined)
      .sort((a, b) => b.deletedAt - a.deletedAt);
  }

  get #present(): Entry[] {
    return this.#entries.filter(({ deletedAt }) => deletedAt === undefined);
  }

  /** Whether there is no original to go back to. */
  isOwn(key: string): boolean {
    return key.startsWith(OWN) || (key.startsWith(CLASS) && !this.classroom.at(key));
  }

  isDeleted(key: string): boolean {
    return this.deleted.some((entry) => entry.key === key);
  }

  cameInLink(digest: string): Entry | undefined {
    return this.#present.find(({ link }) => link === digest);
  }

  /** Work on a notebook that the class had under this title, and has no more. */
  formerly(title: string): Listed | undefined {
    return this.own.find((listed) => listed.key.startsWith(CLASS) && listed.title === title);
  }

  async load(): Promise<void> {
    // A site that lacks the listing has no teacher.
    const loading = Classroom.load().catch(() => new Classroom());
    [this.classroom] = await Promise.all([loading, this.relist()]);
  }

  async relist(): Promise<void> {
    // Reading and writing a notebook report a blocked store.
    this.#entries = await list().catch(() => this.#entries);
  }
}
