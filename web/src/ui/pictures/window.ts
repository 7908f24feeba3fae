// The part of a tensor that a grid shows, and where its elements come from.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Ask } from "../../kernel/client.js";
import { type Element, type Grid, WINDOW } from "../../kernel/picture.js";
import { flatten, type Position } from "./positions.js";

/** Up to so many rows or columns have room for their numbers. */
const LEGIBLE = 16;
const ROWS_OF_A_TABLE = 10;

/** A plane that is large both ways shows as shades alone, like an image. */
export const isImage = (shape: number[]): boolean =>
  shape.length > 1 && shape.slice(-2).every((size) => size > LEGIBLE);

/** How many indices of each axis are in view at once. */
export function spanOf(shape: number[]): number[] {
  return shape.map((size, axis) => {
    const fromEnd = shape.length - axis;
    if (fromEnd > 2) return 1;
    if (isImage(shape)) return Math.min(size, WINDOW);
    if (size <= LEGIBLE) return size;
    return fromEnd === 2 ? ROWS_OF_A_TABLE : LEGIBLE;
  });
}

interface Window {
  /** It lags behind the wanted one while the kernel is being asked. */
  start: Position;
  at(position: Position): Element | undefined;
  /** The kernel no longer has the tensor. */
  gone: boolean;
}

export function useWindow({ shape, values, source }: Grid, wanted: Position, ask: Ask): Window {
  const [held, setHeld] = useState({ start: shape.map(() => 0), values, gone: false });
  const asking = useRef(false);
  useEffect(() => {
    if (!source || asking.current || held.gone || `${wanted}` === `${held.start}`) return;
    asking.current = true;
    ask("window", source, wanted)
      .catch(() => undefined)
      .then((found) => {
        asking.current = false;
        setHeld(found ? { start: wanted, values: found, gone: false } : { ...held, gone: true });
      });
  }, [wanted, held]);

  if (!source) return { start: wanted, at: (at) => values[flatten(at, shape)], gone: false };
  const { start } = held;
  const extent = shape.map((size, axis) =>
    axis < shape.length - 2 ? 1 : Math.min(WINDOW, size - start[axis]),
  );
  const offset = (position: Position) => position.map((index, axis) => index - start[axis]);
  return { ...held, at: (position) => held.values[flatten(offset(position), extent)] };
}
