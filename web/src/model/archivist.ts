import type { Contents } from "../formats/contents.js";
import { writeIpynb } from "../formats/ipynb.js";
import { type Cell, withoutResults } from "./cell.js";
import type { Snapshot } from "./store/history.js";

/** Work that only adds text gets a version so often. */
const EVERY_MS = 10 * 60_000;
const EXCERPT_LENGTH = 80;

/** Outputs and images would fill the store, so the versions that typing makes go without. */
function textAlone({ cells, dialect, metadata }: Contents): Contents {
  const bare = (cell: Cell) => ({
    ...withoutResults(cell),
    kept: { metadata: cell.kept.metadata },
  });
  return { cells: cells.map(bare), dialect, metadata };
}

/** The first position at which `later` is not just `earlier` with one stretch put in, if any. */
function lossIn(earlier: string, later = ""): number | undefined {
  let same = 0;
  while (same < earlier.length && earlier[same] === later[same]) same++;
  return later.length >= earlier.length && later.endsWith(earlier.slice(same)) ? undefined : same;
}

/** The first line of `earlier` that has text which `later` lacks. */
function lostLine(earlier: Contents, later: Contents | undefined): string | undefined {
  const sources = new Map(later?.cells.map(({ id, source }) => [id, source]));
  // A reset gives the same cells other ids.
  const unchanged = new Set(sources.values());
  for (const { id, source } of earlier.cells) {
    const at = unchanged.has(source) ? undefined : lossIn(source, sources.get(id));
    if (at === undefined || !source.trim()) continue;
    const rest = source.slice(source.lastIndexOf("\n", at - 1) + 1);
    return rest.trimStart().split("\n", 1)[0].slice(0, EXCERPT_LENGTH);
  }
  return undefined;
}

/** Chooses the states of a notebook that go to its history, so that no saved text is lost. */
export class Archivist {
  /** What the next write should store beside the notebook. */
  readonly waiting: Snapshot[] = [];
  #previous: Contents | undefined;
  #archived: Contents | undefined;
  #archivedAt = 0;

  /** The store has this state, which was read from it or is being written. */
  saw(contents: Contents): void {
    this.#previous = textAlone(contents);
  }

  /** Runs `change`, and keeps the whole state before it, outputs too. */
  around(contents: Contents, reason: Snapshot["reason"], change: () => void): void {
    this.compare(contents);
    const before = { ...contents, cells: contents.cells.map((cell) => ({ ...cell })) };
    change();
    const excerpt = lostLine(before, contents);
    if (excerpt !== undefined || before.dialect !== contents.dialect) {
      this.#archive(before, reason, excerpt);
    }
    this.saw(contents);
  }

  /** Keeps the previous state if it has text that neither this one nor the latest version has. */
  compare(contents: Contents): void {
    const previous = this.#previous;
    this.saw(contents);
    if (!previous || lostLine(previous, this.#archived) === undefined) return;
    const excerpt = lostLine(previous, contents);
    const hasGrown = lostLine(contents, previous) !== undefined;
    if (excerpt !== undefined || (hasGrown && Date.now() - this.#archivedAt > EVERY_MS)) {
      this.#archive(previous, "edit", excerpt);
    }
  }

  #archive(contents: Contents, reason: Snapshot["reason"], excerpt: string | undefined): void {
    // The history is sorted by time.
    this.#archivedAt = Math.max(Date.now(), this.#archivedAt + 1);
    this.#archived = textAlone(contents);
    const text = JSON.stringify(writeIpynb(contents));
    this.waiting.push({ text, reason, excerpt, at: this.#archivedAt });
  }
}
