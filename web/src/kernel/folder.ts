// The folder in which cells start. The page owns its files: it hands them over before a cell runs,
// and hears what the cell has changed.
import type { PyodideAPI } from "pyodide";
import type { FileChange } from "./protocol.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A file or folder of Emscripten's file system in memory. */
interface Node {
  id: number;
  mode: number;
  ctime: number;
  mtime: number;
  usedBytes: number;
  contents: Uint8Array<ArrayBuffer> | Record<string, Node> | null;
}

/** What Python and its libraries can make again. */
const CACHES = new Set([".cache", "__pycache__"]);
const EIO = 29;
/** While a cell runs, scans are so far apart at least, and take at most this share of the time. */
const SCAN = { everyMs: 20, afterChangeMs: 1000, share: 0.02 };

/** On a busy machine, Firefox now and then fails to read a large blob from another process. */
function readBlob(blob: Blob, triesLeft = 10): Uint8Array<ArrayBuffer> {
  try {
    return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
  } catch (error) {
    if ((error as Error).name !== "NS_ERROR_FAILURE" || triesLeft === 0) throw error;
    return readBlob(blob, triesLeft - 1);
  }
}

const stampOf = ({ id, ctime, usedBytes }: Node) => `${id} ${ctime} ${usedBytes}`;

export class WorkingFolder {
  readonly #fs: PyodideAPI["FS"];
  readonly #home: string;
  /** The state of each file as the page has it. */
  readonly #stamps = new Map<string, string>();
  readonly #changedInRun = new Set<string>();
  #nextScan = 0;

  constructor(
    { FS }: PyodideAPI,
    private readonly report: (changes: FileChange[]) => void,
  ) {
    this.#fs = FS;
    this.#home = `${FS.cwd()}/`;
  }

  /** Returns the paths at which something else was in the way. */
  startCell(changes: FileChange[]): string[] {
    this.#changedInRun.clear();
    this.#nextScan = 0;
    return changes.flatMap(({ path, blob }) => {
      try {
        if (blob) this.#place(path, blob);
        else this.#remove(path);
        return [];
      } catch {
        return blob ? path : [];
      }
    });
  }

  /** For a cell that runs long. Files that are open may be half written, and wait. */
  syncIfDue(): void {
    const start = performance.now();
    if (start < this.#nextScan) return;
    const { streams } = this.#fs as unknown as { streams: ({ node: Node } | null)[] };
    const hasChanged = this.sync(new Set(streams.map((stream) => stream?.node)));
    const pause = (performance.now() - start) / SCAN.share;
    this.#nextScan = start + pause + (hasChanged ? SCAN.afterChangeMs : SCAN.everyMs);
  }

  /** Reports what differs from the page's files, and returns whether anything does. */
  sync(waiting = new Set<Node | undefined>()): boolean {
    const present = new Map(this.#walk(this.#nodeAt(""), ""));
    const changes: FileChange[] = [];
    const change = (path: string, blob?: Blob) => {
      changes.push({ path, blob, again: this.#changedInRun.has(path) });
      this.#changedInRun.add(path);
    };
    for (const path of this.#stamps.keys()) {
      if (!present.has(path) && this.#stamps.delete(path)) change(path);
    }
    for (const [path, node] of present) {
      if (waiting.has(node) || this.#stamps.get(path) === stampOf(node)) continue;
      const { contents, usedBytes } = node;
      change(path, new Blob(ArrayBuffer.isView(contents) ? [contents.subarray(0, usedBytes)] : []));
      this.#stamp(path, node);
    }
    if (changes.length > 0) this.report(changes);
    return changes.length > 0;
  }

  *#walk(folder: Node | undefined, prefix: string): Generator<[string, Node]> {
    const children = Object.entries((folder?.contents ?? {}) as Record<string, Node>);
    if (folder && prefix && children.length === 0) yield [prefix, folder];
    for (const [name, node] of children) {
      if (this.#fs.isFile(node.mode)) yield [prefix + name, node];
      else if (this.#fs.isDir(node.mode) && !CACHES.has(name)) {
        yield* this.#walk(node, `${prefix}${name}/`);
      }
    }
  }

  #nodeAt(path: string): Node | undefined {
    return (this.#fs.analyzePath(this.#home + path).object as unknown as Node) ?? undefined;
  }

  #stamp(path: string, node: Node): void {
    // A write sets a whole number, and so differs from this even within the same millisecond.
    node.ctime = Math.floor(node.ctime) + 0.5;
    this.#stamps.set(path, stampOf(node));
  }

  #remove(path: string): void {
    this.#stamps.delete(path);
    if (path.endsWith("/")) this.#fs.rmdir(this.#home + path);
    else this.#fs.unlink(this.#home + path);
  }

  #place(path: string, blob: Blob): void {
    const absolute = this.#home + path;
    this.#fs.mkdirTree(absolute.slice(0, absolute.lastIndexOf("/")));
    if (!path.endsWith("/")) this.#fs.writeFile(absolute, "");
    const node = this.#nodeAt(path) as Node;
    if (!path.endsWith("/")) this.#fillOnFirstUse(node, blob);
    // A scan does not look into these, and would take their files for removed.
    if (!path.split("/").some((name) => CACHES.has(name))) this.#stamp(path, node);
  }

  /** A file takes no memory until code reads it. */
  #fillOnFirstUse(node: Node, blob: Blob): void {
    const set = (value: Node["contents"]) =>
      Object.defineProperty(node, "contents", { value, writable: true }).contents;
    const get = () => {
      try {
        return set(readBlob(blob));
      } catch {
        // Any other exception would end the interpreter.
        throw new this.#fs.ErrnoError(EIO);
      }
    };
    Object.assign(node, { usedBytes: blob.size, mtime: Date.now() });
    if (blob.size > 0) Object.defineProperty(node, "contents", { get, set, configurable: true });
  }
}
