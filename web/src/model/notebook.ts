import { type Cell, clearResults, type Kind, newCell } from "./cell.js";
import { Runner } from "./runner.js";

export interface Notice {
  message: string;
  undo?(): void;
}

const contentsOf = (cells: Cell[]) => JSON.stringify(cells.map((c) => [c.kind, c.source]));

/** The cells and everything that the reader can do to them. The views only draw this. */
export class Notebook {
  notice: Notice | undefined;
  /** The cell that should take the keyboard. Its view clears this on doing so. */
  focusRequest: Cell | undefined;
  /** Whether the page scrolls along with Run All. The reader's first move ends that. */
  following = false;
  onChange: () => void = () => {};
  readonly runner = new Runner({
    changed: () => this.onChange(),
    notify: (message) => this.show(message === undefined ? undefined : { message }),
  });
  readonly #original: string;

  constructor(readonly cells: Cell[]) {
    this.#original = contentsOf(cells);
  }

  get edited(): boolean {
    return contentsOf(this.cells) !== this.#original;
  }

  show(notice: Notice | undefined): void {
    this.notice = notice;
    this.onChange();
  }

  insert(index: number, kind: Kind): void {
    this.cells.splice(index, 0, newCell(kind));
    this.#focus(this.cells[index]);
  }

  remove(cell: Cell): void {
    const index = this.cells.indexOf(cell);
    this.runner.withdraw(cell);
    this.cells.splice(index, 1);
    const undo = () => {
      this.cells.splice(index, 0, cell);
      this.notice = undefined;
      this.#focus(cell);
    };
    this.show({ message: "Cell deleted.", undo });
  }

  setSource(cell: Cell, source: string): void {
    cell.source = source;
    cell.failedLine = undefined;
    this.onChange();
  }

  setKind(cell: Cell, kind: Kind): void {
    this.runner.withdraw(cell);
    clearResults(cell);
    cell.kind = kind;
    this.edit(cell);
  }

  edit(cell: Cell): void {
    cell.editing = true;
    this.#focus(cell);
  }

  /** To run a Markdown cell is to render it. */
  run(cell: Cell): void {
    cell.editing = false;
    if (!this.notice?.undo) this.notice = undefined;
    if (cell.kind !== "markdown") this.runner.enqueue(cell);
    this.onChange();
  }

  runAndAdvance(cell: Cell): void {
    this.run(cell);
    const next = this.cells.indexOf(cell) + 1;
    if (next < this.cells.length) this.#focus(this.cells[next]);
    else this.insert(next, cell.kind === "markdown" ? "python" : cell.kind);
  }

  runAll(): void {
    this.following = true;
    for (const cell of this.cells) this.run(cell);
  }

  #focus(cell: Cell): void {
    this.focusRequest = cell;
    this.onChange();
  }
}
