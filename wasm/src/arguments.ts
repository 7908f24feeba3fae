/** JavaScript drops the arguments that a function does not name. These checks refuse them. */
import { classOf } from "./entries.js";
import { SampanError } from "./errors.js";

/** Throws if more than `most` arguments are given. */
export function checkCount(name: string, given: ArrayLike<unknown>, most: number): void {
  if (given.length <= most) return;
  const end = given.length === most + 2 && endsInIndexAndArray(given) ? most : given.length;
  for (let i = most; i < end; i++) {
    if (given[i] === undefined) continue;
    const takes = most === 0 ? "none" : `at most ${most}`;
    throw new SampanError("Argument", `${name}: too many arguments; it takes ${takes}`);
  }
}

/** Whether an array's method made the call, as in `xs.map(sp.exp)` and `xs.reduce(sp.add)`. */
export function endsInIndexAndArray(given: ArrayLike<unknown>): boolean {
  const { length } = given;
  if (length < 3) return false;
  const index = given[length - 2];
  const array = given[length - 1];
  return typeof index === "number" && Array.isArray(array) && array[index] === given[length - 3];
}

/** Throws unless `options` is an object whose keys are all `known`. */
export function checkOptions(name: string, options: object, known: readonly string[]): void {
  if (classOf(options) !== "Object") {
    const wanted = `the options go in an object, as { ${known.join(", ")} }`;
    throw new SampanError("Argument", `${name}: ${wanted}; got ${classOf(options)}`);
  }
  for (const key in options) {
    if (known.includes(key)) continue;
    const takes = known.join(", ") || "none";
    throw new SampanError("Argument", `${name}: there is no option "${key}"; it takes ${takes}`);
  }
}

/** For a constructor or function that takes `positions` arguments, and then its options. */
export function checkArguments(
  name: string,
  given: IArguments,
  positions: number,
  known: readonly string[],
): void {
  if (given[positions] !== undefined) checkOptions(name, given[positions], known);
  checkCount(name, given, positions + 1);
}

/** For values that reach the core later or never. A size is a number, or an array of them. */
export function checkType(
  name: string,
  type: "boolean" | "number" | "size" | "function",
  values: Record<string, unknown>,
): void {
  for (const [key, value] of Object.entries(values)) {
    const wanted = type === "size" ? "number" : type;
    if (typeof value === wanted || (type === "size" && Array.isArray(value))) continue;
    throw new SampanError("Argument", `${name}: ${key} must be a ${wanted}, got ${classOf(value)}`);
  }
}
