/** The geometry of convolution and pooling, as core/src/backend/windows.h has it. */

/** How `count` windows of `size` taps lie along an axis of `length` elements. */
export interface Slide {
  length: number;
  count: number;
  size: number;
  /** 0 for windows that share the axis out evenly. */
  stride: number;
  dilation: number;
  before: number;
}

const FIELDS = ["length", "count", "size", "stride", "dilation", "before"] as const;

/** The axes that have more than one element or tap, or else the last. */
export function readSlides(heap: DataView, at: number): Slide[] {
  const all = [0, 1, 2].map((axis) => {
    const field = (i: number) =>
      Number(heap.getBigInt64(at + 8 * (axis * FIELDS.length + i), true));
    return Object.fromEntries(FIELDS.map((name, i) => [name, field(i)])) as unknown as Slide;
  });
  return all.filter((s, axis) => axis === 2 || s.length * s.count * s.size > 1 || s.before !== 0);
}

/** Whether every position, also in the padding, fits in a shader's integers. */
export function isSmall(slides: Slide[]): boolean {
  return slides.every(
    (s) => s.count * (s.stride || s.length) + s.size * s.dilation + Math.abs(s.before) < 2 ** 30,
  );
}

export function volume<T>(slides: T[], field: keyof T): number {
  return slides.reduce((product, slide) => product * Number(slide[field]), 1);
}

/** Each field over the axes, which code reads as in `u.size1`. */
export function slideLists<T extends object>(slides: T[]): Record<string, number[]> {
  const fields = Object.keys(slides[0]) as (keyof T & string)[];
  return Object.fromEntries(
    fields.map((name) => [name, slides.map((slide) => Number(slide[name]))]),
  );
}

export const perAxis = (rank: number, code: (axis: number) => string, between = " "): string =>
  Array.from({ length: rank }, (_, axis) => code(axis)).join(between);

/** Splits `flat` into `name0`, `name1`… by the axes' `field`. What lies above them is `outer`. */
export function unravel(
  rank: number,
  flat: string,
  field: string,
  name: string,
  outer: string,
): string {
  const step = (back: number) => {
    const [axis, size] = [rank - 1 - back, `u32(u.${field}${rank - 1 - back})`];
    return `let ${name}${axis} = i32(${name}_rest % ${size}); ${name}_rest /= ${size};`;
  };
  return `var ${name}_rest = u32(${flat}); ${perAxis(rank, step)} let ${outer} = i32(${name}_rest);`;
}

/** The way back. */
export function ravel(
  rank: number,
  outer: string,
  field: string,
  coordinate: (axis: number) => string,
): string {
  let flat = outer;
  for (let axis = 0; axis < rank; axis++)
    flat = `(${flat}) * u.${field}${axis} + ${coordinate(axis)}`;
  return flat;
}
