/** From a flat position in a shape to the element there of each view, which may broadcast. */
import type { Views } from "../gpu.js";
import { type Sizes, strideOf, type View } from "../views.js";

/**
 * The uniforms for a walk over the `axes` of `shape`, or all of them. Axes of size 1 are dropped, and
 * neighbours merged. Each that is left, from the last on, has its size and then each view's stride.
 */
export function walk(shape: Sizes, views: View[], axes?: Sizes): number[] {
  const steps: number[] = [];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] === 1 || (axes && !axes.includes(axis))) continue;
    const strides = views.map((view) => strideOf(view, axis - shape.length));
    const inner = steps.length - views.length - 1;
    const continues =
      inner >= 0 && strides.every((stride, i) => stride === steps[inner + 1 + i] * steps[inner]);
    if (continues) steps[inner] *= shape[axis];
    else steps.push(shape[axis], ...strides);
  }
  return steps;
}

/** For a walk of so many uniforms in the list `tag`, `tag_x(position)` gives that element's place in `x`. */
export function walkers(tag: string, length: number, names: string[]): string {
  const define = (name: string, i: number) => {
    let code = "var rest = u32(position); var at = 0;";
    for (let first = 0; first < length; first += names.length + 1) {
      const [size, stride] = [`u32(u.${tag}${first})`, `u.${tag}${first + 1 + i}`];
      const isOutermost = first + names.length + 1 === length;
      code += isOutermost
        ? `at += i32(rest) * ${stride};`
        : `at += i32(rest % ${size}) * ${stride}; rest /= ${size};`;
    }
    return `fn ${tag}_${name}(position: i32) -> i32 { ${code} return at; }`;
  };
  return names.map(define).join("\n");
}

/** A list of names as one setting of a template, and back. */
export const namesOf = (views: Views): string => Object.keys(views).join(" ");
export const listed = (names: string): string[] => names.split(" ").filter(Boolean);
