// The notebooks and data that a teacher gave to `sampan site --notebooks`.
import * as v from "valibot";
import type { Contents } from "../formats/contents.js";
import { readNotebookFile } from "../formats/file.js";
import { ownPart, withOwnPart } from "../formats/ipynb.js";
import { isPage } from "../kernel/download.js";
import { t } from "../words/index.js";
import { decoded } from "./address.js";
import { folderOf } from "./folder.js";
import { digestOf } from "./token.js";

const listing = v.object({
  notebooks: v.array(v.object({ path: v.string(), title: v.string() })),
  files: v.array(v.object({ path: v.string() })),
});

export const CLASS = "class/";
/** Cells stop waiting for a file of which nothing has come for so long. */
const SILENCE_MS = 5000;

const addressOf = (path: string) =>
  `notebooks/${path.split("/").map(encodeURIComponent).join("/")}`;

async function request(address: string): Promise<Response> {
  const response = await fetch(address, { cache: "no-cache" });
  const isStandIn = isPage(response.headers.get("Content-Type")) && !/\.html?$/i.test(address);
  if (!response.ok || isStandIn) throw new Error(t.notOnTheSite(decodeURIComponent(address)));
  return response;
}

async function download(address: string, onPiece: () => void): Promise<Blob> {
  const watch: Transformer<Uint8Array, Uint8Array> = {
    transform(piece, output) {
      onPiece();
      output.enqueue(piece);
    },
  };
  const { body } = await request(address);
  return new Response(body?.pipeThrough(new TransformStream(watch))).blob();
}

export interface DataEvents {
  arrived(path: string, blob: Blob): void;
  failed(path: string, cause: string): void;
  /** It may still arrive. */
  late(path: string): void;
}

/** What a class's notebook and each copy of it remember, in `metadata.sampan`. */
export function originOf({ metadata }: Contents): { path?: string; edition?: unknown } {
  const { class: path, edition } = ownPart(metadata);
  return { path: typeof path === "string" ? path : undefined, edition };
}

export function markOrigin(contents: Contents, key: string, edition?: string): void {
  const origin = { class: key.slice(CLASS.length), ...(edition && { edition }) };
  contents.metadata = withOwnPart(contents.metadata, origin);
}

export class Classroom {
  static async load(): Promise<Classroom> {
    const { notebooks, files } = v.parse(listing, await (await request("notebooks.json")).json());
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

  /** The notebook as the teacher has it now. Its edition is the digest of its cells' text. */
  async contents(key: string): Promise<Contents> {
    const response = await request(addressOf(key.slice(CLASS.length)));
    const contents = await readNotebookFile(key, await response.blob());
    const text = contents.cells.map(({ kind, source }) => [kind, source]);
    markOrigin(contents, key, digestOf(JSON.stringify([contents.dialect, text])));
    return contents;
  }

  /**
   * Fetches the files beside a notebook and below it, by the paths that its code would use.
   * Returns once each has arrived, has failed or is late.
   */
  fetchData(notebook: string, events: DataEvents): Promise<void> {
    const folder = folderOf(notebook);
    const beside = this.files.filter((path) => path.startsWith(folder));
    const waiting = new Set(beside.map((path) => path.slice(folder.length)));
    const { promise, resolve } = Promise.withResolvers<void>();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let hasGivenUp = false;
    // One timer serves all, since the browser makes most of many files wait for their turn.
    const heard = () => {
      clearTimeout(timer);
      if (waiting.size === 0 || hasGivenUp) return resolve();
      timer = setTimeout(() => {
        hasGivenUp = true;
        for (const path of waiting) events.late(path);
        resolve();
      }, SILENCE_MS);
    };
    for (const path of waiting) {
      download(addressOf(folder + path), heard)
        .then(
          (blob) => events.arrived(path, blob),
          (error) => events.failed(path, error.message),
        )
        .then(() => waiting.delete(path) && heard());
    }
    heard();
    return promise;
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
