import { type Contents, contentsOf } from "../formats/contents.js";
import { readIpynb, writeIpynb } from "../formats/ipynb.js";
import { readLink, writeLink } from "../formats/link.js";
import { type Locale, locale, setLocale, t } from "../words/index.js";
import { addressOf, currentKey, OWN, SHARED } from "./address.js";
import { Autosave, type Header, type Surroundings } from "./autosave.js";
import { newCell } from "./cell.js";
import { CLASS, markOrigin, originOf, placeOf } from "./classroom.js";
import { contentsOfLesson, LESSONS, lessonAt, translate } from "./course.js";
import { Notices } from "./notices.js";
import type { Runner } from "./runner.js";
import { Shelf } from "./shelf.js";
import { onChangeElsewhere } from "./store/database.js";
import { importFormat1 } from "./store/format1.js";
import { expire } from "./store/history.js";
import * as store from "./store/notebooks.js";
import { digestOf, newToken } from "./token.js";

/** The notebook that is open, and the ways from it to another. */
export class Workspace implements Surroundings {
  current: Autosave | undefined;
  /** The open notebook as the teacher has it now, if it is one of the class's. */
  published: Contents | undefined;
  readonly shelf = new Shelf();
  readonly notices = new Notices(() => this.changed());
  changed: () => void = () => {};

  constructor(readonly runner: Runner) {
    runner.page = this;
  }

  get hasUnsavedWork(): boolean {
    return [...this.shelf.inMemory].some(({ unsaved }) => unsaved);
  }

  /** Whether the teacher has changed the open notebook since the reader began on it. */
  get isOutdated(): boolean {
    const notebook = this.current?.notebook;
    const title = notebook && this.shelf.classroom.at(notebook.key)?.title;
    if (!notebook || !title || !this.published) return false;
    const { edition } = originOf(notebook);
    // Format 1 has no editions.
    return edition ? edition !== originOf(this.published).edition : notebook.name !== title;
  }

  async start(): Promise<void> {
    // Opening a notebook reports a store that cannot be used at all.
    const isUsable = await expire().then(
      () => true,
      () => false,
    );
    if (isUsable) await this.notices.attempt(t.couldNotImport, importFormat1);
    await this.shelf.load();
    await this.followAddress();
    onChangeElsewhere((topic) =>
      topic === "files" ? this.current?.folder.load().catch(() => {}) : this.tried(),
    );
  }

  async followAddress(): Promise<void> {
    const home = (this.shelf.classroom.notebooks[0] ?? LESSONS[0]).key;
    const key = currentKey() || home;
    if (key === this.current?.notebook.key) return;
    if (key.startsWith(SHARED)) {
      await this.notices.attempt(t.couldNotOpen(t.theLink), () => this.#openLink(key));
    } else {
      await this.notices.attempt(t.couldNotOpen(key), () => this.#open(key));
    }
    if (!this.current) await this.#open(home).catch(() => this.#open(LESSONS[0].key));
    if (currentKey() === key) this.#showAddress();
  }

  goTo(key: string): Promise<void> {
    history.pushState(null, "", addressOf(key));
    return this.followAddress();
  }

  createEmpty(): void {
    const { notebook } = this.create(
      { name: t.untitled, trusted: true },
      contentsOf([newCell("python")]),
    );
    notebook.focus(notebook.cells[0], true);
  }

  create(header: Omit<Header, "key">, contents: Contents): Autosave {
    const created = new Autosave({ ...header, key: OWN + newToken() }, contents, this);
    this.#enterAndSave(created);
    return created;
  }

  async linkTo({ notebook }: Autosave): Promise<string> {
    const key = `${SHARED}${notebook.name}/${await writeLink(notebook)}`;
    return new URL(addressOf(key), location.href).href;
  }

  trust(autosave: Autosave): void {
    autosave.trusted = true;
    autosave.touch();
    this.runner.restart();
  }

  reset({ notebook }: Autosave): Promise<void> {
    return this.notices.attempt(t.couldNotOpen(notebook.name), async () => {
      const original = await this.#original(notebook.key);
      notebook.replace(original, "reset", this.shelf.classroom.at(notebook.key)?.title);
      if (notebook === this.current?.notebook) this.published = { ...original };
    });
  }

  /** Resets a notebook of the class, and keeps the reader's work on it as a notebook of their own. */
  async takeNewEdition(autosave: Autosave): Promise<void> {
    const { notebook, folder, trusted } = autosave;
    const header = { key: OWN + newToken(), name: t.copyOf(notebook.name), trusted };
    const copy = new Autosave(header, readIpynb(writeIpynb(notebook)), this);
    this.shelf.inMemory.add(copy);
    copy.folder.change(Array.from(folder.own, ([path, { blob }]) => ({ path, blob })));
    await Promise.all([copy.flush(), this.reset(autosave)]);
    this.notices.show({ message: t.workKeptAs(header.name), topic: "undo" });
  }

  async discard(autosave: Autosave): Promise<void> {
    history.replaceState(null, "", "#");
    await this.followAddress();
    await autosave.flush();
    const { key, name } = autosave.notebook;
    if (autosave.revision) await store.setDeleted(key, true);
    this.shelf.inMemory.delete(autosave);
    await this.tried();
    const run = () => this.#enterAndSave(autosave);
    this.notices.show({
      message: t.notebookDeleted(name),
      topic: "undo",
      action: { label: t.undo, run },
    });
  }

  async undelete(key: string): Promise<void> {
    await this.notices.attempt(t.couldNotRestore, () => store.setDeleted(key, false));
    await this.tried();
    if (key !== this.current?.notebook.key) await this.goTo(key);
  }

  setLocale(chosen: Locale): void {
    setLocale(chosen);
    this.#localise();
    this.notices.clear();
  }

  /** Saves at once, as the reader leaves the tab. */
  flush(): void {
    for (const autosave of this.shelf.inMemory) autosave.flush();
  }

  /** Takes up what other tabs have saved, as the reader comes back to this one. */
  async catchUp(): Promise<void> {
    // The next write will meet and report whatever keeps this from working.
    if (!this.runner.canStop) await this.current?.catchUp().catch(() => {});
    this.#localise();
    await this.current?.folder.load().catch(() => {});
    await this.tried();
  }

  async tried(): Promise<void> {
    await this.shelf.relist();
    for (const autosave of this.shelf.inMemory) {
      if (autosave !== this.current && !autosave.unsaved) this.shelf.inMemory.delete(autosave);
    }
    this.changed();
  }

  forked(autosave: Autosave): void {
    if (autosave === this.current) this.#showAddress();
    this.notices.show({ message: t.forked(autosave.notebook.name) });
  }

  async #openLink(key: string): Promise<void> {
    const slash = key.lastIndexOf("/");
    const [name, link] = [key.slice(SHARED.length, slash) || t.untitled, digestOf(key)];
    const contents = await readLink(key.slice(slash + 1));
    for (const autosave of this.shelf.inMemory) await autosave.flush();
    await this.shelf.relist();
    const earlier = this.shelf.cameInLink(link);
    if (!earlier) {
      await this.create({ name, link, trusted: false }, contents).flush();
      return this.notices.show({ message: t.sharedOpened });
    }
    if (earlier.key !== this.current?.notebook.key) await this.#open(earlier.key);
    const run = () => this.create({ name: t.copyOf(name), trusted: false }, contents);
    this.notices.show({ message: t.sharedBefore, action: { label: t.freshCopy, run } });
  }

  async #open(key: string): Promise<void> {
    const wanted = currentKey();
    const complaints: string[] = [];
    const found = [...this.shelf.inMemory].find(({ notebook }) => notebook.key === key);
    const opened = found ?? (await this.#load(key, complaints));
    if (currentKey() !== wanted) return;
    this.#enter(opened);
    for (const message of complaints) this.notices.show({ message });
    if (!this.shelf.classroom.at(key)) return;
    // Without a network, the reader's copy is the latest that there is.
    const published = opened.revision && (await this.#original(key).catch(() => undefined));
    if (opened === this.current) this.published = published || { ...opened.notebook };
    this.changed();
  }

  /** A lesson opens even if its saved copy cannot, which then stays as it is. */
  async #load(key: string, complaints: string[]): Promise<Autosave> {
    const isOwn = this.shelf.isOwn(key);
    const stored = await store.read(key).catch((error: Error) => {
      if (isOwn) throw error;
      complaints.push(t.couldNotReadStore(error.message));
    });
    if (isOwn && stored?.entry.deletedAt) throw new Error(t.noSuchNotebook);
    const contents = stored?.contents ?? (await this.#original(key));
    if (key.startsWith(CLASS)) markOrigin(contents, key);
    const name = this.shelf.classroom.at(key)?.title ?? "";
    const autosave = new Autosave(stored?.entry ?? { key, name, trusted: true }, contents, this);
    if (complaints.length === 0) await autosave.folder.load();
    return autosave;
  }

  async #original(key: string): Promise<Contents> {
    const lesson = lessonAt(key);
    if (lesson) return contentsOfLesson(lesson);
    if (this.shelf.classroom.at(key)) return this.shelf.classroom.contents(key);
    throw new Error(t.noSuchNotebook);
  }

  #enter(next: Autosave): void {
    this.runner.open(next);
    this.flush();
    // The notice that a first notebook could not be opened has to outlast the one that stands in.
    if (this.current) this.notices.clear();
    [this.current, this.published] = [next, undefined];
    this.shelf.inMemory.add(next);
    this.#localise();
    this.#giveClassFiles(next);
    this.changed();
  }

  #enterAndSave(next: Autosave): void {
    this.#enter(next);
    next.touch();
    if (currentKey().startsWith(SHARED)) this.#showAddress();
    else history.pushState(null, "", addressOf(next.notebook.key));
  }

  #giveClassFiles({ notebook, folder }: Autosave): void {
    if (originOf(notebook).path === undefined) return;
    const place = placeOf(notebook);
    folder.teach(place, this.shelf.classroom.filesFrom(place));
  }

  #localise(): void {
    const notebook = this.current?.notebook;
    const lesson = notebook && lessonAt(notebook.key);
    if (!lesson) return;
    notebook.name = lesson.title[locale];
    translate(notebook.cells);
  }

  #showAddress(): void {
    if (this.current) history.replaceState(null, "", addressOf(this.current.notebook.key));
  }
}
