// The notebooks and data that a teacher gave to `sampan site --notebooks`.
import * as v from "valibot";
import type { Contents } from "../formats/contents.js";
import { readNotebookFile } from "../formats/file.js";
import { t } from "../words/index.js";
import { decoded } from "./address.js";

const listing = v.object({
  notebooks: v.array(v.object({ path: v.string(), title: v.string() })),
  files: v.array(v.object({ path: v.string() })),
});

export const CLASS = "class/";

const addressOf = (path: string) =>
  `notebooks/${path.split("/").map(encodeURIComponent).join("/")}`;

/** The folder of a path, with its slash. */
const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

async function download(address: string): Promise<Response> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(t.notOnTheSite(decodeURIComponent(address)));
  return response;
}

export class Classroom {
  static async load(): Promise<Classroom> {
    const { notebooks, files } = v.parse(listing, await (await download("notebooks.json")).json());
    return new Classroom(
      notebooks.map(({ path, title }) => ({ key: CLASS + path, title })),
      files.map(({ path }) => path),
    );
  }

  constructor(
    readonly notebooks: { key: string; title: string }[] = [],
    private readonly files: string[] = [],
  ) {}

  at(key: string): { title: string } | undefined {
    return this.notebooks.find((notebook) => notebook.key === key);
  }

  async contents(key: string): Promise<Contents> {
    const response = await download(addressOf(key.slice(CLASS.length)));
    return readNotebookFile(key, await response.blob());
  }

  /** The files beside a notebook and below it, by the paths that its code would use. */
  async data(key: string): Promise<[string, Uint8Array][]> {
    const folder = folderOf(key.slice(CLASS.length));
    const beside = this.files.filter((path) => path.startsWith(folder));
    return Promise.all(
      beside.map(async (path): Promise<[string, Uint8Array]> => {
        const response = await download(addressOf(path));
        return [path.slice(folder.length), new Uint8Array(await response.arrayBuffer())];
      }),
    );
  }

  /** The key of the teacher's notebook that is served at `url`, if that is among their files. */
  static keyAt({ href }: URL): string | undefined {
    const root = new URL(addressOf(""), document.baseURI).href;
    return href.startsWith(root)
      ? CLASS + decoded(href.slice(root.length).split("#")[0])
      : undefined;
  }

  /** The address to which the links and images of a notebook are relative. */
  static base(key: string): string {
    return key.startsWith(CLASS) ? addressOf(folderOf(key.slice(CLASS.length))) : "";
  }
}
