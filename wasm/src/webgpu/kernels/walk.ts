/** From a flat position in a shape to the element there of each view, which may broadcast. */
import type { Views } from "../gpu.js";
import { type Sizes, strideOf } from "../views.js";

export interface Walk {
  /** The axes that are left once those of size 1 are dropped, and neighbours are merged. */
  rank: number;
  ints: Record<string, number>;
}

/** Walks the `axes` of `shape`, or all of them. Its uniforms have `tag` in their names. */
export function walk(tag: string, shape: Sizes, views: Views, axes?: Sizes): Walk {
  const names = Object.keys(views);
  const ints: Record<string, number> = {};
  let rank = 0;
  let size = 1;
  let inner: number[] = [];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1 || (axes && !axes.includes(axis))) continue;
    const strides = names.map((name) => strideOf(views[name], axis - shape.length));
    if (rank > 0 && strides.every((stride, i) => stride === inner[i] * size)) {
      size *= shape[axis];
      continue;
    }
    if (rank > 0) ints[`${tag}_size${rank - 1}`] = size;
    for (let i = 0; i < names.length; i++) ints[`${tag}_${names[i]}${rank}`] = strides[i];
    [inner, size] = [strides, shape[axis]];
    rank++;
  }
  return { rank, ints };
}

/** Defines `tag_x(position)` for each name, which gives the place of that element. */
export function walkers(tag: string, rank: number, names: string[]): string {
  const define = (name: string) => {
    let code = "var rest = u32(position); var at = 0;";
    for (let axis = 0; axis < rank; axis++) {
      const [size, stride] = [`u32(u.${tag}_size${axis})`, `u.${tag}_${name}${axis}`];
      code +=
        axis < rank - 1
          ? `at += i32(rest % ${size}) * ${stride}; rest /= ${size};`
          : `at += i32(rest) * ${stride};`;
    }
    return `fn ${tag}_${name}(position: i32) -> i32 { ${code} return at; }`;
  };
  return names.map(define).join("\n");
}

/** A list of names as one setting of a template, and back. */
export const namesOf = (views: Views): string => Object.keys(views).join(" ");
export const listed = (names: string): string[] => names.split(" ").filter(Boolean);
