// Positions in a tensor: one index for each axis.

export type Position = number[];

export const bracketed = (numbers: number[]): string => `[${numbers.join(", ")}]`;

export const flatten = (position: Position, shape: number[]): number =>
  position.reduce((flat, index, axis) => flat * shape[axis] + index, 0);

export function unflatten(flat: number, shape: number[]): Position {
  const position = [...shape];
  for (let [axis, rest] = [shape.length - 1, flat]; axis >= 0; axis--) {
    [position[axis], rest] = [rest % shape[axis], Math.floor(rest / shape[axis])];
  }
  return position;
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

export const isInside = (position: Position, start: Position, span: number[]): boolean =>
  position.every((index, axis) => index >= start[axis] && index < start[axis] + span[axis]);

/** The start nearest to `start` from which `position` is in view. */
export const reveal = (position: Position, start: Position, span: number[]): Position =>
  start.map((first, axis) => clamp(first, position[axis] - span[axis] + 1, position[axis]));
