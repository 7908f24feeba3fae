import { type Contents, checkSize, contentsOf } from "../formats/contents.js";
import { NOTEBOOK_EXTENSION, readNotebookFile } from "../formats/file.js";
import { readLink, writeLink } from "../formats/link.js";
import { type Locale, locale, setLocale, t } from "../words/index.js";
import { addressOf, currentKey, SHARED } from "./address.js";
import { Autosave, OWN } from "./autosave.js";
import { newCell } from "./cell.js";
import { Classroom } from "./classroom.js";
import { contentsOfLesson, LESSONS, lessonAt, translate } from "./course.js";
import { Notebook } from "./notebook.js";
import type { Notice } from "./notice.js";
import type { Runner } from "./runner.js";
import * as store from "./store.js";
import { newToken } from "./token.js";

/** All the notebooks that the reader can reach, and the one that is open. */
export class Workspace {
  current: Autosave | undefined;
  classroom = new Classroom();
  notice: Notice | undefined;
  onChange: () => void = () => {};
  #entries: store.Entry[] = [];
  /** Notebooks that were left before the store had them. */
  readonly #unsaved = new Set<Autosave>();

  constructor(readonly runner: Runner) {
    runner.events = {
      dialect: () => this.current?.notebook.dialect ?? 3,
      changed: () => this.onChange(),
      wrote: () => this.#edited(this.current),
      notify: (message) => this.show({ message }),
    };
  }

  /** The reader's own notebooks, by name. */
  get own(): { key: string; title: string }[] {
    const all = [...this.#entries, ...this.#inMemory.map(({ notebook }) => notebook)];
    const names = new Map(all.map(({ key, name }) => [key, name]));
    return Array.from(names, ([key, title]) => ({ key, title }))
      .filter(({ key }) => key.startsWith(OWN))
      .sort((a, b) => a.title.localeCompare(b.title, locale, { numeric: true }));
  }

  get hasUnsavedWork(): boolean {
    return this.#inMemory.some(({ unsaved }) => unsaved);
  }

  get #inMemory(): Autosave[] {
    return this.current ? [...this.#unsaved, this.current] : [...this.#unsaved];
  }

  async start(): Promise<void> {
    // A site that lacks the listing has no teacher.
    const loading = Classroom.load().catch(() => new Classroom());
    [this.classroom] = await Promise.all([loading, this.#relist()]);
    await this.followAddress();
  }

  show(notice: Notice | undefined): void {
    this.notice = notice;
    this.onChange();
  }

  /** Tells the reader if `action` fails, in the words that `explain` puts around the cause. */
  async attempt(explain: (cause: string) => string, action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.show({ message: explain((error as Error).message) });
    }
  }

  async followAddress(): Promise<void> {
    const home = (this.classroom.notebooks[0] ?? LESSONS[0]).key;
    const key = currentKey() || home;
    if (key === this.current?.notebook.key) return;
    const label = key.startsWith(SHARED) ? t.theLink : key;
    await this.attempt(t.couldNotOpen(label), () => this.#open(key));
    if (!this.current) await this.#open(home).catch(() => this.#open(LESSONS[0].key));
    if (currentKey() === key) this.#showAddress();
  }

  createEmpty(): void {
    const notebook = this.create(t.untitled, contentsOf([newCell("python")]));
    notebook.focus(notebook.cells[0], true);
  }

  create(name: string, contents: Contents): Notebook {
    const created = this.#keep(OWN + newToken(), name, contents);
    this.#enter(created);
    this.#edited(created);
    if (currentKey().startsWith(SHARED)) this.#showAddress();
    else history.pushState(null, "", addressOf(created.notebook.key));
    return created.notebook;
  }

  openFile(file: File): Promise<void> {
    return this.attempt(t.couldNotOpen(file.name), async () => {
      const contents = await readNotebookFile(file.name, file);
      this.create(file.name.replace(NOTEBOOK_EXTENSION, ""), contents);
      await this.current?.flush();
    });
  }

  /** Opens a dropped notebook, and gives it the other files. Beside an `.ipynb`, a `.py` is one. */
  async receive(files: File[]): Promise<void> {
    const notebooks = files.filter(({ name }) => /\.ipynb$/i.test(name));
    const opened = notebooks.length ? notebooks : files.filter(({ name }) => /\.py$/i.test(name));
    for (const file of opened) await this.openFile(file);
    const complaint = opened.length > 0 && this.notice;
    for (const file of files) if (!opened.includes(file)) await this.addFile(file);
    if (complaint) this.show(complaint);
  }

  /** Puts a file where the open notebook's code can read it. */
  addFile(file: File): Promise<void> {
    const explain = (cause: string) => t.couldNotAdd(file.name, cause);
    return this.attempt(explain, async () => {
      checkSize(file.size);
      await this.runner.supply(file.arrayBuffer().then((b) => [[file.name, new Uint8Array(b)]]));
      this.show({ message: t.fileAdded(file.name) });
    });
  }

  async linkTo(notebook: Notebook): Promise<string> {
    const key = `${SHARED}${notebook.name}/${await writeLink(notebook)}`;
    return new URL(addressOf(key), location.href).href;
  }

  reset(notebook: Notebook): Promise<void> {
    return this.attempt(t.couldNotOpen(notebook.name), async () =>
      notebook.reset(await this.#original(notebook.key)),
    );
  }

  async discard(autosave: Autosave): Promise<void> {
    const { name, cells, dialect, metadata } = autosave.notebook;
    history.replaceState(null, "", "#");
    await this.followAddress();
    await autosave.flush();
    this.#unsaved.delete(autosave);
    if (autosave.revision) await store.remove(autosave.notebook.key);
    await this.#relist();
    const undo = () => this.create(name, { cells, dialect, metadata });
    this.show({ message: t.notebookDeleted(name), undo });
  }

  setLocale(chosen: Locale): void {
    setLocale(chosen);
    if (this.current) this.#localise(this.current.notebook);
    this.show(undefined);
  }

  /** Saves at once, as the reader leaves the tab. */
  flush(): void {
    for (const autosave of this.#inMemory) autosave.flush();
  }

  /** Takes up what other tabs have saved, as the reader comes back to this one. */
  async catchUp(): Promise<void> {
    // The next write will meet and report whatever keeps this from working.
    if (!this.runner.canStop) await this.current?.catchUp().catch(() => {});
    if (this.current) this.#localise(this.current.notebook);
    await this.#relist();
  }

  async #open(key: string): Promise<void> {
    const wanted = currentKey();
    if (key.startsWith(SHARED)) {
      const slash = key.lastIndexOf("/");
      const contents = await readLink(key.slice(slash + 1));
      this.create(key.slice(SHARED.length, slash) || t.untitled, contents);
      return this.show({ message: t.sharedOpened });
    }
    const found = this.#inMemory.find(({ notebook }) => notebook.key === key);
    const [opened, notice] = found ? [found] : await this.#load(key);
    if (currentKey() !== wanted) return;
    this.#enter(opened);
    if (notice) this.show(notice);
    if (this.classroom.at(key)) {
      this.attempt(t.couldNotFetchData, () => this.runner.supply(this.classroom.data(key)));
    }
  }

  /** A lesson opens even if its saved copy cannot, which then stays as it is. */
  async #load(key: string): Promise<[Autosave, Notice?]> {
    let notice: Notice | undefined;
    const stored = await store.read(key).catch((error: Error) => {
      if (key.startsWith(OWN)) throw error;
      notice = { message: t.couldNotReadStore(error.message) };
    });
    const contents = stored?.contents ?? (await this.#original(key));
    const name = this.classroom.at(key)?.title ?? stored?.entry.name ?? "";
    return [this.#keep(key, name, contents, stored?.entry.revision), notice];
  }

  async #original(key: string): Promise<Contents> {
    const lesson = lessonAt(key);
    if (lesson) return contentsOfLesson(lesson);
    if (this.classroom.at(key)) return this.classroom.contents(key);
    throw new Error(t.noSuchNotebook);
  }

  #keep(key: string, name: string, contents: Contents, revision?: string): Autosave {
    const notebook = new Notebook(key, name, contents, this.runner, {
      edited: () => this.#edited(autosave),
      changed: () => this.onChange(),
      notify: (notice) => (notice || this.notice?.undo) && this.show(notice),
    });
    const autosave: Autosave = new Autosave(notebook, revision, {
      tried: async () => {
        await this.#relist();
        if (!autosave.unsaved) this.#unsaved.delete(autosave);
      },
      forked: () => {
        if (autosave === this.current) this.#showAddress();
        this.show({ message: t.forked(notebook.name) });
      },
    });
    return autosave;
  }

  #enter(next: Autosave): void {
    this.runner.clear();
    if (this.current?.unsaved) this.#unsaved.add(this.current);
    this.flush();
    this.#unsaved.delete(next);
    this.#localise(next.notebook);
    // The notice that a first notebook could not be opened has to outlast the one that stands in.
    if (this.current) this.notice = undefined;
    this.current = next;
    this.onChange();
  }

  #localise(notebook: Notebook): void {
    const lesson = lessonAt(notebook.key);
    if (!lesson) return;
    notebook.name = lesson.title[locale];
    translate(notebook.cells);
  }

  #edited(autosave: Autosave | undefined): void {
    autosave?.touch();
    this.onChange();
  }

  #showAddress(): void {
    if (this.current) history.replaceState(null, "", addressOf(this.current.notebook.key));
  }

  async #relist(): Promise<void> {
    // Reading and writing a notebook report a blocked store.
    this.#entries = await store.list().catch(() => this.#entries);
    this.onChange();
  }
}
