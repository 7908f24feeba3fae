// A course's chapters: by its own tables of contents where it has them, and else by its folders.
import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import type { Entry } from "../../web/src/formats/listing.js";
import { readYaml } from "../../web/src/formats/markdown/blocks.js";
import { pagesNamed, type TocItem } from "../../web/src/formats/markdown/toc.js";
import { folderOf, indexOf, pageAt, pathFrom } from "../../web/src/formats/paths.js";
import type { Files } from "./site-manifest.js";
import type { Page } from "./site-pages.js";

/** An item of a list, a row of a table, or a heading. */
const LISTED = /^[ \t]*(?:[-*+|#]|\d+[.)]).*$/gm;
const LINK = /\]\(<?([^)>#]+)/g;

/** Jupyter Book's versions have several names for each of the three. */
function itemOf(written: unknown): TocItem {
  if (Array.isArray(written)) return { children: written.map(itemOf) };
  const first = (names: string) =>
    names
      .split(" ")
      .map((name) => Object(written)[name])
      .find((value) => value != null);
  const children = first("parts chapters sections subtrees entries children");
  const item = {
    target: first("file glob pattern")?.toString(),
    title: first("title caption part")?.toString(),
    children: Array.isArray(children) ? children.map(itemOf) : [],
  };
  const root = first("root");
  return root ? { children: [{ target: String(root) }, ...item.children] } : item;
}

/** The table of contents of a Jupyter Book in this folder. */
function bookIn(files: Files, folder: string): TocItem[] {
  for (const path of [`${folder}_toc.yml`, `${folder}myst.yml`].filter((x) => files.has(x))) {
    const written = readYaml(String(files.get(path)));
    if (written === undefined) console.error(`sampan: ${path} is not followed: it is not YAML`);
    const toc = path.endsWith("myst.yml") ? Object(written).project?.toc : written;
    if (toc) return [itemOf(toc)];
  }
  return [];
}

function linksListedIn({ prose }: Page): string[] {
  const lines = prose.match(LISTED)?.join("\n") ?? "";
  return Array.from(lines.matchAll(LINK), ([, address]) => unescapeUrl(address.trim()));
}

function withoutEmptyChapters(entries: Entry[]): Entry[] {
  return entries.flatMap(({ children = [], ...entry }) => {
    const kept = withoutEmptyChapters(children);
    if (kept.length > 0) return { ...entry, children: kept };
    return entry.path ? entry : [];
  });
}

class Outline {
  readonly #placed = new Set<Page>();
  /** The list of each folder that has one so far. */
  readonly #chapters = new Map<string, Entry[]>();
  /** The folders that have a table of contents, which decides what Markdown below them is a page. */
  readonly #ordered: string[] = [];

  constructor(
    private readonly pages: Page[],
    private readonly files: Files,
  ) {}

  place(page: Page): void {
    const chapter = this.chapterOf(folderOf(page.path));
    if (this.#isWanted(page)) chapter.push(this.#entryOf(page));
  }

  chapterOf(folder: string): Entry[] {
    // Following the index of the folder above may make this chapter.
    const above = folder ? this.chapterOf(folderOf(folder.slice(0, -1))) : [];
    return this.#chapters.get(folder) ?? this.#open(folder, above);
  }

  #open(folder: string, above: Entry[]): Entry[] {
    const children: Entry[] = [];
    const chapter: Entry = { title: posix.basename(folder), children };
    above.push(chapter);
    this.#chapters.set(folder, children);
    children.push(...this.#follow(folder, bookIn(this.files, folder)));
    const index = indexOf(this.pages, folder);
    if (!index || !this.#isWanted(index)) return children;
    const { children: listed = [], title, path } = this.#entryOf(index);
    if (folder) Object.assign(chapter, { path }, title !== path && { title });
    else children.push({ title, path });
    children.push(...listed);
    for (const link of linksListedIn(index)) this.#placeLinked(folder, pathFrom(folder, link));
    return children;
  }

  /** A link leads to a page, or to a folder of them. */
  #placeLinked(folder: string, wanted: string): void {
    if (!wanted.startsWith(folder)) return;
    const page = pageAt(this.pages, wanted);
    if (page) this.place(page);
    else if (this.pages.some(({ path }) => path.startsWith(`${wanted}/`))) {
      this.chapterOf(`${wanted}/`);
    }
  }

  #isWanted(page: Page): boolean {
    if (this.#placed.has(page) || page.isListed === "if a toc names it") return false;
    return page.isListed === "always" || !this.#ordered.some((x) => page.path.startsWith(x));
  }

  #entryOf(page: Page, title = page.title, more: () => Entry[] = () => []): Entry {
    const folder = folderOf(page.path);
    const children: Entry[] = [];
    this.#placed.add(page);
    if (!this.#chapters.has(folder) && page === indexOf(this.pages, folder)) {
      this.#chapters.set(folder, children);
    }
    children.push(...more(), ...this.#follow(folder, page.toc));
    return { title, path: page.path, children };
  }

  #follow(folder: string, items: TocItem[]): Entry[] {
    if (items.length > 0) this.#ordered.push(folder);
    return items.flatMap(({ target, title, children = [] }) => {
      const below = () => this.#follow(folder, children);
      const named = target === undefined ? [] : pagesNamed(this.pages, folder, target);
      if (named.length === 0) return title ? { title, children: below() } : below();
      return named.flatMap((page) =>
        this.#placed.has(page) ? [] : this.#entryOf(page, title, below),
      );
    });
  }
}

/** `pages` are in the order of their paths. Those that the course leaves out get no entry. */
export function contentsOf(pages: Page[], files: Files): Entry[] {
  const outline = new Outline(pages, files);
  for (const page of pages) outline.place(page);
  return withoutEmptyChapters(outline.chapterOf(""));
}
