// The notebooks and data that a teacher gave to `sampan site --notebooks`.
import * as v from "valibot";
import type { Contents } from "../formats/contents.js";
import { readNotebookFile } from "../formats/file.js";
import { ownPart, withOwnPart } from "../formats/ipynb.js";
import { encodePath, folderOf, relativeTo } from "../formats/paths.js";
import type { Dialect, Hosted } from "../kernel/protocol.js";
import { decoded } from "./address.js";
import { fetchFile } from "./class-files.js";
import { digestOf } from "./token.js";

const listing = v.object({
  dialect: v.optional(v.picklist([2, 3]), 3),
  notebooks: v.array(v.object({ path: v.string(), title: v.string() })),
  files: v.array(v.object({ path: v.string(), size: v.number() })),
});

export const CLASS = "class/";

const addressOf = (path: string) => `notebooks/${encodePath(path)}`;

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
  static async load(): Promise<Classroom> {
    const text = await (await fetchFile("notebooks.json")).text();
    const { notebooks, files, dialect } = v.parse(listing, JSON.parse(text));
    return new Classroom(
      notebooks.map(({ path, title }) => ({ key: CLASS + path, title })),
      files,
      dialect,
    );
  }

  constructor(
    readonly notebooks: { key: string; title: string }[] = [],
    private readonly files: { path: string; size: number }[] = [],
    private readonly dialect: Dialect = 3,
  ) {}

  at(key: string): { title: string } | undefined {
    return this.notebooks.find((notebook) => notebook.key === key);
  }

  /** The notebook as the teacher has it now. Its edition is the digest of its cells' text. */
  async contents(key: string): Promise<Contents> {
    const file = await fetchFile(addressOf(key.slice(CLASS.length)));
    const contents = await readNotebookFile(key, file);
    if (ownPart(contents.metadata).dialect === undefined) contents.dialect = this.dialect;
    const text = contents.cells.map(({ kind, source }) => [kind, source]);
    markOrigin(contents, key, digestOf(JSON.stringify([contents.dialect, text])));
    return contents;
  }

  /** All the course's files, by the paths that code in the folder `place` would use. */
  filesFrom(place: string): [string, Hosted][] {
    return this.files.map(({ path, size }) => [
      relativeTo(place, path),
      { url: addressOf(path), size },
    ]);
  }

  /** The key of the teacher's notebook that is served at `url`, if that is among their files. */
  static keyAt({ href }: URL): string | undefined {
    const root = new URL(addressOf(""), document.baseURI).href;
    return href.startsWith(root)
      ? CLASS + decoded(href.slice(root.length).split("#")[0])
      : undefined;
  }

  /** The address to which the links and images of a notebook are relative. */
  static base(contents: Contents): string {
    const { path } = originOf(contents);
    return path === undefined ? "" : addressOf(folderOf(path));
  }
}
