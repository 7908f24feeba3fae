// Jupyter's keys, and the list of them that the reader can look up.
import type { Cell } from "../../model/cell.js";
import { copyCell } from "../../model/clipboard.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";

type Binding = [keys: string[], effect: string, act?: (notebook: Notebook, cell: Cell) => void];

const step = (by: number) => (notebook: Notebook, cell: Cell) =>
  notebook.focus(notebook.cells[notebook.cells.indexOf(cell) + by] ?? cell);

function runAndInsert(notebook: Notebook, cell: Cell): void {
  notebook.run(cell);
  notebook.insertBeside(cell, 1);
}

function runAndStay(notebook: Notebook, cell: Cell): void {
  notebook.run(cell);
  // Rendering takes away the editor that had the keyboard.
  if (cell.kind === "markdown") notebook.focus(cell);
}

const anywhere = (): Binding[] => [
  [["Shift-Enter"], t.keys.runAndAdvance, (notebook, cell) => notebook.runAndAdvance(cell)],
  [["Ctrl-Enter"], t.keys.run, runAndStay],
  [["Alt-Enter"], t.keys.runAndInsert, runAndInsert],
  [["Ctrl-S"], t.keys.save],
];

/** The editor binds these itself. */
const editing = (): Binding[] => [
  [["Tab"], t.keys.complete],
  [["Shift-Tab"], t.keys.signature],
  [["Esc"], t.keys.leave],
];

const onCell = (): Binding[] => [
  [["Enter"], t.keys.edit, (notebook, cell) => notebook.focus(cell, true)],
  [["Up", "K"], t.keys.above, step(-1)],
  [["Down", "J"], t.keys.below, step(1)],
  [["A"], t.keys.addAbove, (notebook, cell) => notebook.insertBeside(cell, 0)],
  [["B"], t.keys.addBelow, (notebook, cell) => notebook.insertBeside(cell, 1)],
  [["Ctrl-Shift-Up"], t.moveUp, (notebook, cell) => notebook.move(cell, -1)],
  [["Ctrl-Shift-Down"], t.moveDown, (notebook, cell) => notebook.move(cell, 1)],
  [["X"], t.keys.cut, (notebook, cell) => notebook.cut(cell)],
  [["C"], t.keys.copy, (_notebook, cell) => copyCell(cell)],
  [["V"], t.keys.pasteBelow, (notebook, cell) => notebook.paste(cell, 1)],
  [["Shift-V"], t.keys.pasteAbove, (notebook, cell) => notebook.paste(cell, 0)],
  [["D D"], t.deleteCell, (notebook, cell) => notebook.remove(cell)],
  [["Z", "Ctrl-Z"], t.undo, (notebook) => notebook.undo()],
  [["Shift-Z", "Ctrl-Shift-Z"], t.redo, (notebook) => notebook.redo()],
  [["M"], t.keys.toMarkdown, (notebook, cell) => notebook.setKind(cell, "markdown")],
  [["Y"], t.keys.toPython, (notebook, cell) => notebook.setKind(cell, "python")],
  [["I I"], t.stop, (notebook) => notebook.runner.stop()],
];

export const shortcuts = (): [where: string, bindings: Binding[]][] => [
  [t.keys.anywhere, anywhere()],
  [t.keys.editing, editing()],
  [t.keys.onCell, onCell()],
];

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const plain = key.length === 1 ? key.toUpperCase() : key.replace("Arrow", "");
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), plain].join("-");
}

const PAIR_MS = 1000;
let earlier = { name: "", at: 0 };

/** For a key on its way down to a cell, before an editor in it can take Enter for a new line. */
export function obey(event: KeyboardEvent, notebook: Notebook, cell: Cell): void {
  // In the field of `input()`, Enter with any other key sends the line.
  if (event.isComposing || (event.target as Element).matches(".input-field input")) return;
  const isOnCell = event.target === event.currentTarget;
  const name = nameOf(event);
  const isPair = event.timeStamp - earlier.at < PAIR_MS && !event.repeat;
  const typed = isPair ? [name, `${earlier.name} ${name}`] : [name];
  const bindings = isOnCell ? [...anywhere(), ...onCell()] : anywhere();
  const act = bindings.find(([keys]) => keys.some((key) => typed.includes(key)))?.[2];
  earlier = { name: isOnCell && !act ? name : "", at: event.timeStamp };
  if (!act) return;
  event.preventDefault();
  event.stopPropagation();
  act(notebook, cell);
}
