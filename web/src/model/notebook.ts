import type { Contents } from "../formats/contents.js";
import type { Dialect } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import { type Cell, clearResults, isCode, type Kind, type Metadata, newCell } from "./cell.js";
import { exerciseOf } from "./course.js";
import type { Notice } from "./notice.js";
import type { Runner } from "./runner.js";

export interface NotebookEvents {
  /** Something that is saved has changed. */
  edited(): void;
  /** Only the look of the page has. */
  changed(): void;
  notify(notice: Notice | undefined): void;
}

/** The cells of one notebook, and all that the reader can do to them. The views only draw this. */
export class Notebook implements Contents {
  cells: Cell[] = [];
  dialect: Dialect = 3;
  metadata: Metadata = {};
  /** The cell that should take the keyboard, into its editor or not. Its view clears this. */
  focusRequest: { cell: Cell; inside: boolean } | undefined;
  /** Whether the page scrolls along with Run All. The reader's first move ends that. */
  following = false;
  /** Earlier and later lists of cells. Each editor keeps the history of its own text. */
  #past: Cell[][] = [];
  #future: Cell[][] = [];

  constructor(
    /** Where it is stored, which is also its address. */
    public key: string,
    public name: string,
    contents: Contents,
    readonly runner: Runner,
    private readonly events: NotebookEvents,
  ) {
    Object.assign(this, contents);
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Becomes what another tab has saved. */
  adopt(name: string, contents: Contents): void {
    Object.assign(this, contents, { name });
    this.#past = [];
    this.#future = [];
    this.events.changed();
  }

  rename(name: string): void {
    this.name = name.trim() || t.untitled;
    this.events.edited();
  }

  setDialect(dialect: Dialect): void {
    this.dialect = dialect;
    this.events.edited();
  }

  reset({ cells, dialect }: Contents): void {
    this.dialect = dialect;
    this.#rearrange(cells);
    this.#offerUndo(t.wasReset);
  }

  insert(index: number, kind: Kind): void {
    this.#rearrange(this.cells.toSpliced(index, 0, newCell(kind)));
    this.focus(this.cells[index], true);
  }

  remove(cell: Cell): void {
    const index = this.cells.indexOf(cell);
    this.#rearrange(this.cells.toSpliced(index, 1));
    this.focus(this.cells[index] ?? this.cells.at(-1));
    this.#offerUndo(t.cellDeleted);
  }

  move(cell: Cell, by: -1 | 1): void {
    const index = this.cells.indexOf(cell);
    const neighbour = this.cells[index + by];
    if (!neighbour) return;
    this.#rearrange(this.cells.with(index, neighbour).with(index + by, cell));
    this.focus(cell);
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  setSource(cell: Cell, source: string): void {
    cell.source = source;
    this.events.edited();
  }

  setKind(cell: Cell, kind: Kind): void {
    if (kind === cell.kind) return;
    this.runner.withdraw(cell);
    clearResults(cell);
    Object.assign(cell, { kind, editing: true });
    this.events.edited();
  }

  /** `inside` is its editor, which a rendered cell first has to open. */
  focus(cell: Cell | undefined, inside = false): void {
    if (cell && inside) cell.editing = true;
    this.focusRequest = cell && { cell, inside };
    this.events.changed();
  }

  /** To run a Markdown cell is to render it. */
  run(cell: Cell): void {
    cell.editing = false;
    if (isCode(cell.kind)) this.runner.enqueue(cell, exerciseOf(cell)?.check);
    this.events.changed();
  }

  runAndAdvance(cell: Cell): void {
    this.run(cell);
    const next = this.cells[this.cells.indexOf(cell) + 1];
    if (next) this.focus(next, isCode(next.kind));
    else this.insertBeside(cell, 1);
  }

  /** Adds a cell in the same language, above with 0 and below with 1. */
  insertBeside(cell: Cell, offset: 0 | 1): void {
    this.insert(this.cells.indexOf(cell) + offset, isCode(cell.kind) ? cell.kind : "python");
  }

  runAll(): void {
    this.following = true;
    for (const cell of this.cells) this.run(cell);
  }

  #offerUndo(message: string): void {
    this.events.notify({ message, undo: () => this.undo() });
  }

  #rearrange(cells: Cell[]): void {
    this.#past.push(this.cells);
    this.#future = [];
    this.#become(cells);
  }

  #travel(from: Cell[][], to: Cell[][]): void {
    const [before, cells] = [this.cells, from.pop()];
    if (!cells) return;
    to.push(before);
    this.#become(cells);
    this.focus(cells.find((cell, index) => cell !== before[index]) ?? cells.at(-1));
  }

  #become(cells: Cell[]): void {
    const staying = new Set(cells);
    for (const cell of this.cells) if (!staying.has(cell)) this.runner.withdraw(cell);
    this.cells = cells;
    // An offer to undo would now undo something else.
    this.events.notify(undefined);
    this.events.edited();
  }
}
