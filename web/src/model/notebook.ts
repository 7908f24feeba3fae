import type { Contents } from "../formats/contents.js";
import { ownPart, withOwnPart } from "../formats/ipynb.js";
import type { Dialect } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import {
  type Cell,
  clearResults,
  isCode,
  type Kind,
  type Metadata,
  newCell,
  withoutResults,
} from "./cell.js";
import { copiedCell, copyCell } from "./clipboard.js";
import { checkOf } from "./course.js";
import type { Notices } from "./notices.js";
import type { Runner } from "./runner.js";
import type { Version } from "./store/database.js";

type Reason = Version["reason"];
/** A change to the cells, which returns the one that takes it back. It does nothing if it cannot apply. */
type Step = () => Step | undefined;

export interface NotebookEvents {
  /** Something that is saved has changed. */
  edited(): void;
  /** Only the look of the page has. */
  changed(): void;
  /** Makes a change, and keeps the state before it in the history if the change loses anything. */
  archiving(reason: Reason, change: () => void): void;
}

/** The cells of one notebook, and all that the reader can do to them. The views only draw this. */
export class Notebook implements Contents {
  cells: Cell[] = [];
  dialect: Dialect = 3;
  metadata: Metadata = {};
  /** The cell that should take the keyboard, into its editor or not. Its view clears this. */
  focusRequest: { cell: Cell; inside: boolean } | undefined;
  /** Whether the page scrolls along with the cells that run. The reader's first move ends that. */
  following = false;
  /** What Undo and Redo would do. Each editor keeps the history of its own text. */
  readonly #past: Step[] = [];
  #future: Step[] = [];

  constructor(
    /** Where it is stored, which is also its address. */
    public key: string,
    public name: string,
    contents: Contents,
    readonly runner: Runner,
    private readonly notices: Notices,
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

  /** Becomes what another tab has saved. Cells stay the same objects, and so keep the keyboard. */
  adopt(name: string, contents: Contents): void {
    const mine = new Map(this.cells.map((cell) => [cell.id, cell]));
    // Two tabs that have each opened the original have given its cells different ids.
    const areStrangers = !contents.cells.some(({ id }) => mine.has(id));
    const cells = contents.cells.map((theirs, index) => {
      const cell = areStrangers ? this.cells[index] : mine.get(theirs.id);
      if (!cell) return theirs;
      const blank = { ...withoutResults(cell), exercise: undefined };
      return Object.assign(cell, blank, theirs, { editing: cell.editing });
    });
    Object.assign(this, contents, { name, cells });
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

  /** Whether the reader has turned the GPU on. */
  get wantsGpu(): boolean {
    return ownPart(this.metadata).gpu === true;
  }

  setGpu(isOn: boolean): void {
    this.metadata = withOwnPart(this.metadata, { gpu: isOn || undefined });
    this.runner.setGpu(isOn);
    this.events.edited();
  }

  /** Becomes its original, or an earlier version. */
  replace(contents: Contents, reason: "reset" | "restore", name?: string): void {
    this.#do(reason, this.#replacing(contents, name));
    this.#offerUndo(reason === "reset" ? t.wasReset : t.wasRestored);
  }

  insert(index: number, kind: Kind): void {
    const cell = newCell(kind);
    this.#do("edit", this.#inserting(cell, index));
    this.focus(cell, true);
  }

  remove(cell: Cell): void {
    this.#do("deleteCell", this.#removing(cell));
    this.#offerUndo(t.cellDeleted);
  }

  cut(cell: Cell): void {
    copyCell(cell);
    this.#do("deleteCell", this.#removing(cell));
    this.#offerUndo(t.cellCut);
  }

  /** Above the cell with 0, and below it with 1. */
  paste(beside: Cell, offset: 0 | 1): void {
    const cell = copiedCell();
    if (cell) this.#do("edit", this.#inserting(cell, this.cells.indexOf(beside) + offset));
    else this.notices.show({ message: t.nothingToPaste, topic: "undo" });
  }

  move(cell: Cell, by: -1 | 1): void {
    this.#do("edit", this.#moving(cell, by));
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  setSource(cell: Cell, source: string): void {
    if (source === cell.source) return;
    cell.source = source;
    this.events.edited();
  }

  setKind(cell: Cell, kind: Kind): void {
    if (kind === cell.kind) return;
    this.runner.withdraw(cell);
    clearResults(cell);
    Object.assign(cell, { kind, editing: true, passed: undefined });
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
    this.following = true;
    if (isCode(cell.kind)) this.runner.enqueue(cell, checkOf(cell));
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
    for (const cell of this.cells) this.run(cell);
  }

  /** The cells above this one, in its language, that have not run since the kernel started. */
  unrunAbove(cell: Cell): Cell[] {
    const isUnrun = (other: Cell) =>
      other.kind === cell.kind && other.source.trim() !== "" && !this.runner.hasRun(other);
    return this.cells.slice(0, this.cells.indexOf(cell)).filter(isUnrun);
  }

  #replacing({ cells, dialect, metadata }: Contents, name?: string): Step {
    return () => {
      const back = this.#replacing(this, name && this.name);
      for (const cell of this.cells) this.runner.withdraw(cell);
      Object.assign(this, { cells, dialect, metadata, name: name ?? this.name });
      return back;
    };
  }

  #inserting(cell: Cell, index: number): Step {
    return () => {
      if (this.cells.some(({ id }) => id === cell.id)) return undefined;
      this.cells = this.cells.toSpliced(index, 0, cell);
      this.focus(cell);
      const { source } = cell;
      return () => {
        if (cell.source === source || !cell.source.trim()) return this.#removing(cell)();
        this.notices.show({ message: t.undoKeepsCell, topic: "undo" });
        return undefined;
      };
    };
  }

  #removing(cell: Cell): Step {
    return () => {
      const index = this.cells.indexOf(cell);
      if (index < 0) return undefined;
      this.runner.withdraw(cell);
      this.cells = this.cells.toSpliced(index, 1);
      this.focus(this.cells[index] ?? this.cells.at(-1));
      return this.#inserting(cell, index);
    };
  }

  #moving(cell: Cell, by: number): Step {
    return () => {
      const index = this.cells.indexOf(cell);
      const neighbour = this.cells[index + by];
      if (index < 0 || !neighbour) return undefined;
      this.cells = this.cells.with(index, neighbour).with(index + by, cell);
      this.focus(cell);
      return this.#moving(cell, -by);
    };
  }

  #offerUndo(message: string): void {
    this.notices.show({
      message,
      topic: "undo",
      action: { label: t.undo, run: () => this.undo() },
    });
  }

  #do(reason: Reason, step: Step): void {
    if (this.#take(reason, step, this.#past)) this.#future = [];
  }

  #travel(from: Step[], to: Step[]): void {
    const step = from.pop();
    if (step) this.#take("undo", step, to);
  }

  /** Returns whether the step has changed anything. */
  #take(reason: Reason, step: Step, inverses: Step[]): boolean {
    // An offer to undo would now undo something else.
    this.notices.dismiss("undo");
    let inverse: Step | undefined;
    this.events.archiving(reason, () => {
      inverse = step();
    });
    if (!inverse) return false;
    inverses.push(inverse);
    this.events.edited();
    return true;
  }
}
