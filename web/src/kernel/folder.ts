// The folder in which cells start, and the course around it. The page owns their files: it hands
// them over before a cell runs, and hears what the cell has changed.
import type { PyodideAPI } from "pyodide";
import { relativeTo } from "../formats/paths.js";
import type { Outbox } from "./outbox.js";
import type { FileChange, Hosted, Job } from "./protocol.js";
import type { Site } from "./site.js";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A file or folder of Emscripten's file system in memory. */
interface Node {
  id: number;
  mode: number;
  ctime: number;
  mtime: number;
  usedBytes: number;
  contents: Uint8Array<ArrayBuffer> | Record<string, Node> | null;
  stream_ops: object;
}

/** What Python and its libraries can make again. */
const CACHES = new Set([".cache", "__pycache__"]);
const COURSE = "/home/course/";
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

/** Undefined for a file that was renamed unread, and cannot be fetched now. */
function blobOf(node: Node): Blob | undefined {
  try {
    const { contents, usedBytes } = node;
    return new Blob(ArrayBuffer.isView(contents) ? [contents.subarray(0, usedBytes)] : []);
  } catch (error) {
    if (Object(error).errno !== EIO) throw error;
    return undefined;
  }
}

const stampOf = ({ id, ctime, usedBytes }: Node) => `${id} ${ctime} ${usedBytes}`;

export class WorkingFolder {
  readonly #fs: PyodideAPI["FS"];
  /** All below this folder is saved. */
  #root: string;
  /** The way from there to the working folder. */
  #place = "";
  /** The state of each file as the page has it. */
  readonly #stamps = new Map<string, string>();
  readonly #changedInRun = new Set<string>();
  #nextScan = 0;

  constructor(
    private readonly pyodide: PyodideAPI,
    private readonly site: Site,
    private readonly outbox: Outbox,
    private readonly report: (changes: FileChange[]) => void,
  ) {
    this.#fs = pyodide.FS;
    this.#root = `${this.#fs.cwd()}/`;
  }

  startCell({ place, files }: Job): void {
    if (place !== this.#place) this.#moveIntoCourse(place);
    this.#changedInRun.clear();
    this.#nextScan = 0;
    for (const { path, blob, hosted } of files) {
      const source = blob ?? hosted;
      try {
        if (source) this.#put(path, source);
        else this.#remove(path);
      } catch {
        if (!source) continue;
        this.#warn(`${path} is not in the working folder: a file or a folder is in its way.`);
      }
    }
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
    const present = new Map(this.#walk(this.#nodeAt(this.#root), ""));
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
      const blob = blobOf(node);
      if (blob) change(path, blob);
      this.#stamp(path, node);
    }
    if (changes.length > 0) this.report(changes);
    return changes.length > 0;
  }

  *#walk(folder: Node | undefined, prefix: string): Generator<[string, Node]> {
    const children = Object.entries((folder?.contents ?? {}) as Record<string, Node>);
    const isEmpty = children.length === 0 && !this.#place.startsWith(prefix);
    if (folder && isEmpty) yield [relativeTo(this.#place, prefix), folder];
    for (const [name, node] of children) {
      if (this.#fs.isFile(node.mode)) yield [relativeTo(this.#place, prefix + name), node];
      else if (this.#fs.isDir(node.mode) && !CACHES.has(name)) {
        yield* this.#walk(node, `${prefix}${name}/`);
      }
    }
  }

  /** A link stays behind, so that `~` is the working folder in every notebook. */
  #moveIntoCourse(place: string): void {
    const [home, moved] = [this.#root, COURSE + place].map((folder) => folder.slice(0, -1));
    this.#fs.mkdirTree(moved);
    // The current folder cannot be renamed.
    this.#fs.chdir("/");
    this.#fs.rename(home, moved);
    this.#fs.symlink(moved, home);
    this.#fs.chdir(moved);
    [this.#root, this.#place] = [COURSE, place];
    this.pyodide.pyimport("sampan._notebook.course").import_from(COURSE.slice(0, -1));
  }

  #warn(message: string): void {
    this.outbox.add({ stream: "stderr", text: `${message}\n` });
  }

  #absolute(path: string): string {
    return this.pyodide.PATH.normalize(this.#root + this.#place + path);
  }

  #nodeAt(absolute: string): Node | undefined {
    return (this.#fs.analyzePath(absolute).object as unknown as Node) ?? undefined;
  }

  #stamp(path: string, node: Node): void {
    // A write sets a whole number, and so differs from this even within the same millisecond.
    node.ctime = Math.floor(node.ctime) + 0.5;
    this.#stamps.set(path, stampOf(node));
  }

  #remove(path: string): void {
    this.#stamps.delete(path);
    if (path.endsWith("/")) this.#fs.rmdir(this.#absolute(path));
    else this.#fs.unlink(this.#absolute(path));
  }

  #put(path: string, source: Blob | Hosted): void {
    const absolute = this.#absolute(path);
    this.#fs.mkdirTree(absolute.slice(0, absolute.lastIndexOf("/")));
    if (!path.endsWith("/")) this.#fs.writeFile(absolute, "");
    const node = this.#nodeAt(absolute) as Node;
    if (!path.endsWith("/")) this.#fillOnFirstUse(path, node, source);
    // A scan does not look elsewhere, and would take those files for removed.
    const isCached = path.split("/").some((name) => CACHES.has(name));
    if (absolute.startsWith(this.#root) && !isCached) this.#stamp(path, node);
  }

  #read(path: string, source: Blob | Hosted): Uint8Array {
    try {
      const bytes = source instanceof Blob ? readBlob(source) : this.site.read(source.url);
      if (bytes) return bytes;
      this.#warn(`Could not fetch the class's ${path}: the site does not have it.`);
    } catch {
      const cause = source instanceof Blob ? "the browser's store" : "the site";
      this.#warn(`Could not fetch ${path}: ${cause} does not answer.`);
    }
    // Any other exception would end the interpreter.
    throw new this.#fs.ErrnoError(EIO);
  }

  /** A file is not downloaded, and takes no memory, until code opens it. */
  #fillOnFirstUse(path: string, node: Node, source: Blob | Hosted): void {
    Object.assign(node, { usedBytes: source.size, mtime: Date.now() });
    if (source.size === 0) return;
    const set = (value: Uint8Array | null) =>
      Object.defineProperty(node, "contents", { value, writable: true }).contents;
    const get = () => {
      const bytes = this.#read(path, source);
      // A host may have changed its line ends, which is no change of the reader's.
      const isUnchanged = this.#stamps.get(path) === stampOf(node);
      node.usedBytes = bytes.length;
      if (isUnchanged) this.#stamp(path, node);
      return set(bytes);
    };
    Object.defineProperty(node, "contents", { get, set, configurable: true });
    // An error from `open` names the file, and one from `read` does not.
    const open = (stream: Parameters<PyodideAPI["FS"]["close"]>[0]) => {
      try {
        void node.contents;
      } catch (error) {
        this.#fs.close(stream);
        throw error;
      }
    };
    node.stream_ops = { ...node.stream_ops, open };
  }
}
