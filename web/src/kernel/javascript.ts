import { format, inspect } from "node-inspect-extracted";
import type { Outbox } from "./outbox.js";
import type { Stream } from "./output.js";
import type { Job, Outcome } from "./protocol.js";
import { type CellFunction, type Hooks, rewrite } from "./rewrite.js";
import { Scope } from "./scope.js";
import { describe, scriptName } from "./stack.js";

class Interrupt extends Error {
  override name = "Interrupt";
}

function cellConsole(outbox: Outbox): Console {
  const printer =
    (stream: Stream) =>
    (...values: unknown[]) =>
      outbox.write(stream, `${format(...values)}\n`);
  const [log, error] = [printer("stdout"), printer("stderr")];
  return { ...console, log, info: log, debug: log, warn: error, error };
}

/** Returns the function that runs a JavaScript cell. */
export function javascriptCells(
  predefined: { sp: object },
  stop: Int32Array,
  outbox: Outbox,
): (job: Job) => Promise<Outcome> {
  function plot(name: unknown, x: unknown, y: unknown): void {
    if (typeof x !== "number" || typeof y !== "number") {
      throw new TypeError("plot(name, x, y): x and y must be numbers. For a tensor, use .item()");
    }
    const objection = outbox.plot(String(name), x, y);
    if (objection) throw new RangeError(objection);
  }

  const hooks: Hooks = {
    poll() {
      outbox.flushIfDue();
      // The flag stays up, so a loop that catches this meets it again on its next turn.
      if (stop[0] !== 0) throw new Interrupt("the cell was stopped");
    },
    async load(specifier, exports = []) {
      const module =
        specifier === "sampan" ? predefined.sp : await import(/* @vite-ignore */ specifier);
      for (const name of exports) {
        if (!(name in module)) throw new SyntaxError(`"${specifier}" does not export ${name}`);
      }
      return module;
    },
  };
  const scope = new Scope({ ...predefined, plot, console: cellConsole(outbox) });
  const sources = new Map<number, string>();

  // The default of 10 could be spent inside the library before reaching a cell's line.
  Error.stackTraceLimit = 100;
  const reportStray = (event: Event, thrown: unknown) => {
    event.preventDefault();
    outbox.write("stderr", `${describe(thrown, 0, sources).text}\n`);
  };
  addEventListener("error", (event) => reportStray(event, event.error));
  addEventListener("unhandledrejection", (event) => reportStray(event, event.reason));

  return async ({ source, count }) => {
    sources.set(count, source);
    try {
      const { code, names } = rewrite(source);
      for (const name of names) scope.declare(name);
      const cell = scope.evaluate(`${code}\n//# sourceURL=${scriptName(count)}`) as CellFunction;
      const last = await cell(hooks);
      return last?.value === undefined ? {} : { value: inspect(last.value) };
    } catch (thrown) {
      return { error: describe(thrown, count, sources) };
    }
  };
}
