// The notebooks and data that a teacher gave to `sampan site --notebooks`.
import * as v from "valibot";
import type { Contents } from "../formats/contents.js";
import { readNotebookFile } from "../formats/file.js";
import { ownPart, withOwnPart } from "../formats/ipynb.js";
import { type Entry, type Listing, listing } from "../formats/listing.js";
import { encodePath, folderOf, pageAt, relativeTo } from "../formats/paths.js";
import { isStandIn } from "../kernel/download.js";
import type { Hosted } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import { decoded } from "./address.js";
import { digestOf } from "./token.js";

export const CLASS = "class/";
const BOOK = /(^|\/)(_toc\.yml|myst\.yml|conf\.py)$/;

const addressOf = (path: string) => `notebooks/${encodePath(path)}`;

export async function fetchFile(address: string): Promise<Blob> {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok || isStandIn(address, response.headers.get("Content-Type"))) {
    throw new Error(t.notOnTheSite(decoded(address)));
  }
  return response.blob();
}

/** What a class's notebook and each copy of it remember, in `metadata.sampan`. */
export function originOf({ metadata }: Contents): { path?: string; edition?: unknown } {
  const { class: path, edition } = ownPart(metadata);
  return { path: typeof path === "string" ? path : undefined, edition };
}

/** The folder of the course in which a notebook runs. Its origin may come from anybody's file. */
export function placeOf(contents: Contents): string {
  const folder = folderOf(originOf(contents).path ?? "");
  return /(^|\/)\.{0,2}\//.test(folder) ? "" : folder;
}

export function markOrigin(contents: Contents, key: string, edition?: string): void {
  const origin = { class: key.slice(CLASS.length), ...(edition && { edition }) };
  contents.metadata = withOwnPart(contents.metadata, origin);
}

export class Classroom {
  /** The one that has been loaded, by which links find its pages. */
  static #site = new Classroom();

  static async load(): Promise<Classroom> {
    const text = await (await fetchFile("notebooks.json")).text();
    Classroom.#site = new Classroom(v.parse(listing, JSON.parse(text)));
    return Classroom.#site;
  }

  /** In the order of reading. */
  readonly notebooks: { key: string; title: string }[];
  readonly chapters: Entry[];

  constructor(
    private readonly course: Listing = { dialect: 3, notebooks: [], contents: [], files: [] },
  ) {
    this.notebooks = course.notebooks.map(({ path, title }) => ({ key: CLASS + path, title }));
    this.chapters = course.contents;
  }

  at(key: string): { title: string } | undefined {
    return this.notebooks.find((notebook) => notebook.key === key);
  }

  /** The notebook as the teacher has it now. Its edition is the digest of its cells' text. */
  async contents(key: string): Promise<Contents> {
    const { notebooks: pages, dialect } = this.course;
    const path = key.slice(CLASS.length);
    const file = await fetchFile(addressOf(path));
    const contents = await readNotebookFile(path, file, { path, pages, root: this.#bookOf(path) });
    if (ownPart(contents.metadata).dialect === undefined) contents.dialect = dialect;
    const text = contents.cells.map(({ kind, source }) => [kind, source]);
    markOrigin(contents, key, digestOf(JSON.stringify([contents.dialect, text])));
    return contents;
  }

  /** The folder of the book that a page is in. A repository often keeps one below its root. */
  #bookOf(page: string): string {
    const marks = this.course.files.filter(({ path }) => BOOK.test(path));
    return marks.map(({ path }) => folderOf(path)).findLast((x) => page.startsWith(x)) ?? "";
  }

  /** All the course's files, by the paths that code in the folder `place` would use. */
  filesFrom(place: string): [string, Hosted][] {
    return this.course.files.map(({ path, size }) => [
      relativeTo(place, path),
      { url: addressOf(path), size },
    ]);
  }

  /** The key of the teacher's notebook that a link to `url` means, if any. */
  static keyAt({ href }: URL): string | undefined {
    const root = new URL(addressOf(""), document.baseURI).href;
    if (!href.startsWith(root)) return undefined;
    const path = decoded(href.slice(root.length).split(/[#?]/)[0]);
    const page = pageAt(Classroom.#site.course.notebooks, path);
    return page && CLASS + page.path;
  }

  /** The address to which the links and images of a notebook are relative. */
  static base(contents: Contents): string {
    const { path } = originOf(contents);
    return path === undefined ? "" : addressOf(folderOf(path));
  }
}
