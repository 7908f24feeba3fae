import type { Completion } from "./protocol.js";

const UNSHADOWABLE = new Set(["eval", "undefined", "NaN", "Infinity"]);

function builtIns(): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (let o = globalThis; o !== Object.prototype; o = Object.getPrototypeOf(o)) {
    for (const name of Object.getOwnPropertyNames(o)) {
      if (/^[a-z_]\w*$/i.test(name) && !UNSHADOWABLE.has(name)) {
        values[name] = Reflect.get(globalThis, name);
      }
    }
  }
  return values;
}

/** The properties that an object has or inherits, with no getter called. */
function propertiesOf(value: unknown): Map<string, PropertyDescriptor> {
  const chain: object[] = [];
  for (let o = Object(value); o && o !== Object.prototype; o = Object.getPrototypeOf(o)) {
    // An array's own keys are its positions.
    if (o !== value || !(Array.isArray(o) || ArrayBuffer.isView(o))) chain.unshift(o);
  }
  return new Map(chain.flatMap((o) => Object.entries(Object.getOwnPropertyDescriptors(o))));
}

/**
 * The variables of JavaScript cells. They are globals, so a function sees those that later cells
 * declare. But cells get their own copy of each name that the worker already had: `const fetch` or
 * `const scheduler` in a cell must not break the kernel.
 */
export class Scope {
  /** Evaluates code in strict mode, among the variables. */
  readonly evaluate: (code: string) => unknown;
  readonly #names: Set<string>;

  constructor(predefined: Record<string, unknown>) {
    this.#names = new Set(Object.keys(predefined));
    const copies = { ...builtIns(), ...predefined };
    const body = '"use strict"; return function () { return eval(arguments[0]); };';
    this.evaluate = new Function(...Object.keys(copies), body)(...Object.values(copies));
  }

  declare(name: string): void {
    this.#names.add(name);
    if (!(name in globalThis)) Reflect.set(globalThis, name, undefined);
  }

  variables(): [string, unknown][] {
    return [...this.#names].map((name) => [name, this.evaluate(name)]);
  }

  /** What may follow `path` and a dot. With no path, the variables. */
  membersOf(path: string[]): Completion[] {
    let members = propertiesOf(Object.fromEntries([["Math", Math], ...this.variables()]));
    for (const name of path) members = propertiesOf(members.get(name)?.value);
    return [...members]
      .filter(([label]) => /^[a-z]/i.test(label) && label !== "constructor")
      .map(([label, { value }]) => ({
        label,
        type: typeof value === "function" ? "function" : "property",
      }));
  }
}
