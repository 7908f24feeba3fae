// Jupyter's format 4, in which notebooks are downloaded, shared and stored.
import * as v from "valibot";
import { addItem, clip, isDisplay, noOutput } from "../kernel/output.js";
import { type Cell, hasPassed, isCode, type Metadata, newCell } from "../model/cell.js";
import { t } from "../words/index.js";
import type { Contents } from "./contents.js";
import {
  dictionary,
  isFormat4,
  parseNbformat,
  type StoredCell,
  type StoredOutput,
} from "./nbformat.js";

/** Jupyter's own mark of a cell in JavaScript. */
const JAVASCRIPT = /^%%(javascript|js)[ \t]*(\n|$)/;
const KERNELSPEC = { name: "python3", display_name: "Python 3", language: "python" };

/** Sampan's own entry in a notebook's or a cell's metadata. */
export const ownPart = ({ sampan }: Metadata): Metadata => (v.is(dictionary, sampan) ? sampan : {});

export function withOwnPart(metadata: Metadata, changes: Metadata): Metadata {
  const { sampan: _, ...others } = metadata;
  const own = Object.entries({ ...ownPart(metadata), ...changes });
  const present = own.filter(([, value]) => value !== undefined);
  return present.length > 0 ? { ...others, sampan: Object.fromEntries(present) } : others;
}

function readResults(outputs: StoredOutput[]): Pick<Cell, "output" | "outcome"> {
  const results: Pick<Cell, "output" | "outcome"> = { output: noOutput(), outcome: {} };
  for (const stored of outputs) {
    if (stored.output_type === "stream") {
      const stream = stored.name === "stderr" ? "stderr" : "stdout";
      addItem(results.output, { stream, text: stored.text });
    } else if (stored.output_type === "error") {
      const { ename: name, evalue: message, traceback } = stored;
      results.outcome.error = {
        name,
        message,
        text: traceback.join("\n") || `${name}: ${message}`,
      };
    } else if (stored.output_type === "execute_result" && stored === outputs.at(-1)) {
      Object.assign(results.outcome, { value: stored.data, metadata: stored.metadata });
    } else {
      addItem(results.output, { bundle: stored.data, metadata: stored.metadata });
    }
  }
  return { ...results, output: clip(results.output) };
}

function readCell(stored: StoredCell, id: string | undefined): Cell {
  const { cell_type, source, metadata, attachments, outputs } = stored;
  if (cell_type !== "code") {
    return { ...newCell(cell_type, source, id), kept: { metadata, attachments } };
  }
  const kind = JAVASCRIPT.test(source) ? "javascript" : "python";
  const { exercise, passed, clipped } = ownPart(metadata);
  const { output, outcome } = readResults(outputs);
  const code = source.replace(JAVASCRIPT, "");
  return {
    ...newCell(kind, code, id),
    count: stored.execution_count ?? undefined,
    output: clipped === true ? { ...output, clipped } : output,
    outcome,
    passed: passed === true ? code : undefined,
    exercise: typeof exercise === "string" ? exercise : undefined,
    kept: { metadata, outputs },
  };
}

export function readIpynb(json: unknown): Contents {
  if (!isFormat4(json)) throw new Error(t.otherNbformat(Object(json).nbformat));
  const parsed = parseNbformat(json);
  if (!parsed.success) throw new Error(t.notANotebook(v.getDotPath(parsed.issues[0]) ?? "cells"));
  const taken = new Set<string | undefined>();
  const cells = parsed.output.cells.map((stored) => {
    const read = readCell(stored, taken.has(stored.id) ? undefined : stored.id);
    taken.add(read.id);
    return read;
  });
  const { metadata } = parsed.output;
  return { cells, metadata, dialect: ownPart(metadata).dialect === 2 ? 2 : 3 };
}

function writeResults({
  output,
  outcome: { value, error, metadata = {} },
  count,
}: Cell): StoredOutput[] {
  const outputs = output.items.map(
    (item): StoredOutput =>
      isDisplay(item)
        ? { output_type: "display_data", data: item.bundle, metadata: item.metadata ?? {} }
        : { output_type: "stream", name: item.stream, text: item.text },
  );
  if (value) {
    const execution_count = count ?? null;
    outputs.push({ output_type: "execute_result", execution_count, data: value, metadata });
  }
  if (error) {
    const traceback = error.text.split("\n");
    outputs.push({ output_type: "error", ename: error.name, evalue: error.message, traceback });
  }
  return outputs;
}

const linesOf = (source: string) => (source ? source.split(/(?<=\n)/) : []);

function writeCell(cell: Cell): object {
  const { id, kind, source, exercise } = cell;
  const { metadata = {}, attachments, outputs } = cell.kept;
  if (!isCode(kind)) return { cell_type: kind, id, metadata, attachments, source: linesOf(source) };
  const passed = hasPassed(cell) || undefined;
  // Outputs that came in a file go back whole, however much of them the page shows.
  const clipped = outputs ? ownPart(metadata).clipped : cell.output.clipped || undefined;
  return {
    cell_type: "code",
    id,
    metadata: withOwnPart(metadata, { exercise, passed, clipped }),
    execution_count: cell.count ?? null,
    source: linesOf(kind === "javascript" ? `%%javascript\n${source}` : source),
    outputs: outputs ?? writeResults(cell),
  };
}

export function writeIpynb({ cells, dialect, metadata }: Contents): object {
  return {
    cells: cells.map(writeCell),
    metadata: withOwnPart({ kernelspec: KERNELSPEC, ...metadata }, { dialect }),
    nbformat: 4,
    nbformat_minor: 5,
  };
}
