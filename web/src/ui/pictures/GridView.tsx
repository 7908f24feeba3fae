import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Ask } from "../../kernel/client.js";
import type { Element, Grid } from "../../kernel/picture.js";
import { t } from "../../words/index.js";
import {
  bracketed,
  clamp,
  flatten,
  isInside,
  type Position,
  reveal,
  unflatten,
} from "./positions.js";
import { isImage, spanOf, useWindow } from "./window.js";

/** Each key's axis, counted from the last, and its step along that. */
const STEPS: Record<string, [fromEnd: number, by: number]> = {
  ArrowLeft: [1, -1],
  ArrowRight: [1, 1],
  ArrowUp: [2, -1],
  ArrowDown: [2, 1],
  PageUp: [3, -1],
  PageDown: [3, 1],
};
/** An image's rows and columns are too narrow to number each. */
const NUMBERED_EVERY = 4;
const MAX_DECIMALS = 4;

export const inFull = (value: Element | undefined): string =>
  typeof value === "boolean" ? (value ? "True" : "False") : String(value ?? "");

function briefly(value: Element | undefined): string {
  if (typeof value !== "number" || (Number.isInteger(value) && Math.abs(value) < 1e16)) {
    return inFull(value);
  }
  const size = Math.abs(value);
  if (size >= 1e6 || size < 1e-3) return value.toExponential(1);
  // A fraction must not pass for a whole number.
  for (let digits = size < 1 ? 3 : size < 100 ? 2 : 1; digits <= MAX_DECIMALS; digits++) {
    const rounded = Number(value.toFixed(digits));
    if (!Number.isInteger(rounded)) return String(rounded);
  }
  return `≈${Math.round(value)}`;
}

/** From 0 to 1 across the range. Where that has negative numbers, from -1 to 1 around zero. */
function shadeOf(value: Element | undefined, [low, high]: Grid["range"]): number {
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "number" || value === 0) return 0;
  if (low < 0) return value / Math.max(-low, high);
  return low === high ? 0.4 : (value - low) / (high - low);
}

/** Scrolls a grid that is wider than its box, if none of its lit elements is in view. */
function scrollToLit(box: HTMLElement): void {
  const { left, right } = box.getBoundingClientRect();
  const lit = Array.from(box.querySelectorAll(".lit"), (one) => one.getBoundingClientRect());
  if (lit.length === 0 || lit.some((one) => one.left >= left && one.right <= right)) return;
  box.scrollLeft += lit[0].left - (left + right - lit[0].width) / 2;
}

const indices = (first = 0, length = 1) => Array.from({ length }, (_, i) => first + i);

interface Props {
  grid: Grid;
  name: string;
  ask: Ask;
  /** The element that the reader points at, if it is in this grid. */
  pointed?: Position;
  /** The flat indices that are linked to an element of another grid. */
  lit?: number[];
  onPoint(position: Position, value: Element | undefined): void;
}

export function GridView({ grid, name, ask, pointed, lit, onPoint }: Props): VNode {
  const { shape, dtype, range } = grid;
  const span = spanOf(shape);
  const [wanted, setWanted] = useState(shape.map(() => 0));
  const { start, at, gone } = useWindow(grid, wanted, ask);
  const id = useId();
  const [rowAxis, columnAxis] = [shape.length - 2, shape.length - 1];
  const image = isImage(shape);

  useLayoutEffect(() => {
    const positions = lit?.map((flat) => unflatten(flat, shape)) ?? [];
    if (positions.length > 0 && !positions.some((position) => isInside(position, wanted, span))) {
      setWanted(reveal(positions[0], wanted, span));
    }
  }, [lit]);

  const box = useRef<HTMLDivElement>(null);
  const usesKeys = useRef(false);
  useLayoutEffect(() => {
    // The page moves only for the keyboard: under a pointer, that would change what it points at.
    if (usesKeys.current)
      box.current
        ?.querySelector(".pointed")
        ?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (lit && box.current) scrollToLit(box.current);
  }, [`${pointed}`, lit, `${start}`]);

  // Where the window has moved, the pointer keeps to the nearest element that is still in view.
  const point = (position: Position) => onPoint(position, at(position));
  useLayoutEffect(() => {
    if (pointed) point(pointed.map((i, a) => clamp(i, start[a], start[a] + span[a] - 1)));
  }, [`${start}`]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const [fromEnd, by] = STEPS[event.key];
    const next = (pointed ?? start).map((index, axis) =>
      axis === shape.length - fromEnd ? clamp(index + by, 0, shape[axis] - 1) : index,
    );
    if (gone && !isInside(next, start, span)) return;
    usesKeys.current = true;
    setWanted(reveal(next, wanted, span));
    point(next);
  }

  const linked = new Set(lit);
  function element(row: number, column: number): VNode {
    const position = start.map((first, a) =>
      a === rowAxis ? row : a === columnAxis ? column : first,
    );
    const value = at(position);
    const shade = shadeOf(value, range);
    const isPointed = `${position}` === `${pointed}`;
    const isLit = linked.has(flatten(position, shape));
    return (
      <td
        key={column}
        id={isPointed ? id : undefined}
        class={isPointed ? "pointed" : isLit ? "lit" : undefined}
        data-negative={shade < 0 || undefined}
        style={{ "--shade": Math.abs(shade) }}
        aria-label={image ? inFull(value) : undefined}
        onPointerMove={() => {
          usesKeys.current = false;
          if (!isPointed) point(position);
        }}
        onPointerDown={() => point(position)}
      >
        {!image && briefly(value)}
      </td>
    );
  }
  const heading = (scope: "row" | "col", index: number) => (
    <th key={index} scope={scope}>
      <span class={image && index % NUMBERED_EVERY ? "unseen" : undefined}>{index}</span>
    </th>
  );
  const columns = indices(start[columnAxis], span[columnAxis]);

  return (
    <figure class={`grid ${image ? "image" : ""} ${lit ? "linked" : ""}`}>
      <figcaption>
        {name && <b>{name}</b>} {bracketed(shape)} {dtype}
      </figcaption>
      {shape.includes(0) ? (
        <p class="placeholder">{t.noElements}</p>
      ) : (
        <div class="plane">
          {columnAxis >= 0 && <span class="across">{t.axis(columnAxis)} →</span>}
          {rowAxis >= 0 && <span class="down">{t.axis(rowAxis)} →</span>}
          <div class="elements" ref={box}>
            <table
              // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's own pattern.
              role="grid"
              tabIndex={0}
              aria-label={t.gridOf(name || t.tensors, bracketed(shape))}
              aria-activedescendant={pointed && isInside(pointed, start, span) ? id : undefined}
              onKeyDown={onKeyDown}
              onFocus={() => pointed || point(start)}
            >
              <tbody>
                {columnAxis >= 0 && (
                  <tr>
                    {rowAxis >= 0 && <td class="corner" />}
                    {columns.map((column) => heading("col", column))}
                  </tr>
                )}
                {indices(start[rowAxis], span[rowAxis]).map((row) => (
                  <tr key={row}>
                    {rowAxis >= 0 && heading("row", row)}
                    {columns.map((column) => element(row, column))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </div>
      )}
      {shape.map(
        (size, axis) =>
          size > span[axis] &&
          !shape.includes(0) && (
            <label key={axis} class="slider">
              {t.axis(axis)}
              <input
                type="range"
                max={size - span[axis]}
                value={gone ? start[axis] : wanted[axis]}
                disabled={gone}
                onInput={(event) => setWanted(wanted.with(axis, event.currentTarget.valueAsNumber))}
              />
              <span aria-hidden="true" style={{ minWidth: `${2 * `${size}`.length + 1}ch` }}>
                {span[axis] === 1 ? start[axis] : `${start[axis]}:${start[axis] + span[axis]}`}
              </span>
            </label>
          ),
      )}
      {gone && <p class="placeholder">{t.tensorGone}</p>}
    </figure>
  );
}
