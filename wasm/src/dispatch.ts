import { checkOptions, endsInIndexAndArray } from "./arguments.js";
import { SampanError } from "./errors.js";
import { call, isComplex } from "./wire.js";

/** The function for one op. Its last argument may be an object that gives parameters by name. */
export function bind(op: number, name: string, parameters: readonly string[]): unknown {
  const returnsItself = name.endsWith("_");
  return (...given: unknown[]) => {
    // Numbers are left alone, since they may match by chance, as in `randint(1, 2, [3, 3, 1])`.
    if (endsInIndexAndArray(given) && typeof given.at(-3) === "object") given.length -= 2;
    const args = isOptions(given.at(-1)) ? spreadOptions(name, parameters, given) : given;
    if (args.length > parameters.length && args.slice(parameters.length).some(isGiven)) {
      throw new SampanError(
        "Argument",
        `${name}: too many arguments; it takes ${parameters.join(", ") || "none"}`,
      );
    }
    const result = call(op, name, args);
    return returnsItself ? args[0] : result;
  };
}

function isGiven(value: unknown): boolean {
  return value !== undefined;
}

function isOptions(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  // By its depth and not its identity, since each realm has an Object.prototype of its own.
  const prototype = Object.getPrototypeOf(value);
  return (prototype === null || Object.getPrototypeOf(prototype) === null) && !isComplex(value);
}

function spreadOptions(name: string, parameters: readonly string[], args: unknown[]): unknown[] {
  const options = args.pop() as object;
  checkOptions(name, options, parameters);
  for (const [key, value] of Object.entries(options)) {
    const position = parameters.indexOf(key);
    if (isGiven(args[position]))
      throw new SampanError("Argument", `${name}: ${key} is given twice`);
    args[position] = value;
  }
  return args;
}
