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

/**
 * The variables of JavaScript cells. They are globals, so a function sees those that later cells
 * declare. But cells get their own copy of each name that the worker already had: `const fetch` or
 * `const scheduler` in a cell must not break the kernel.
 */
export class Scope {
  /** Evaluates code in strict mode, among the variables. */
  readonly evaluate: (code: string) => unknown;

  constructor(predefined: Record<string, unknown>) {
    const copies = { ...builtIns(), ...predefined };
    const body = '"use strict"; return function () { return eval(arguments[0]); };';
    this.evaluate = new Function(...Object.keys(copies), body)(...Object.values(copies));
  }

  declare(name: string): void {
    if (!(name in globalThis)) Reflect.set(globalThis, name, undefined);
  }
}
