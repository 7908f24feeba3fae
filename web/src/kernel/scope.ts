import type { Completion } from "./protocol.js";

const UNSHADOWABLE = new Set(["eval", "undefined", "NaN", "Infinity"]);

function builtIns(): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (let o = globalThis; o !== Object.prototype; o = Object.getPrototypeOf(o)) {
    for (const name of Object.getOwnPropertyNames(o)) {
      if (!/^[a-z_]\w*$/i.test(name) || UNSHADOWABLE.has(name)) continue;
      try {
        values[name] = Reflect.get(globalThis, name);
      } catch {
        // In a sandbox, Firefox refuses even a look at `caches`.
      }
    }
  }
  return values;
}

/** The properties that an object has or inherits. No getter is called, but for a module's. */
function propertiesOf(value: unknown): Map<string, PropertyDescriptor> {
  if (Object.getOwnPropertyDescriptor(Object(value), Symbol.toStringTag)?.value === "Module") {
    return propertiesOf({ ...Object(value) });
  }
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

  /** `substitutes` take the place of the worker's own functions of those names. */
  constructor(predefined: Record<string, unknown>, substitutes: object) {
    this.#names = new Set(Object.keys(predefined));
    const copies = { ...builtIns(), ...substitutes, ...predefined };
    const body = '"use strict"; return function () { return eval(arguments[0]); };';
    this.evaluate = new Function(...Object.keys(copies), body)(...Object.values(copies));
  }

  declare(name: string): void {
    this.#names.add(name);
    if (!(name in globalThis)) Reflect.set(globalThis, name, undefined);
  }

  /** Undefines these variables. The result gives its value back to each that is undefined still. */
  hide(names: string[]): () => void {
    const earlier = names.map((name) => [name, Reflect.get(globalThis, name)] as const);
    for (const name of names) Reflect.set(globalThis, name, undefined);
    return () => {
      for (const [name, value] of earlier) {
        if (Reflect.get(globalThis, name) === undefined) Reflect.set(globalThis, name, value);
      }
    };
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
