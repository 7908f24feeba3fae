import { format, inspect } from "node-inspect-extracted";
import { Layer } from "../../../wasm/src/nn/layer.js";
import { Tensor } from "../../../wasm/src/tensor.js";
import type { Outbox } from "./outbox.js";
import type { Bundle, Stream } from "./output.js";
import type { Plotter } from "./plotter.js";
import type { Completion, Job, LiveTensor, Mistake, Outcome } from "./protocol.js";
import type { PythonSession } from "./python.js";
import { type CellFunction, type Hooks, rewrite } from "./rewrite.js";
import { Scope } from "./scope.js";
import { describe, scriptName } from "./stack.js";
import type { StopSignal } from "./stop.js";

interface Surroundings {
  stop: StopSignal;
  outbox: Outbox;
  plotter: Plotter;
  python: PythonSession;
}

class Interrupt extends Error {
  override name = "Interrupt";
}

function cellConsole(outbox: Outbox): Console {
  const printer =
    (stream: Stream) =>
    (...values: unknown[]) =>
      outbox.add({ stream, text: `${format(...values)}\n` });
  const [log, error] = [printer("stdout"), printer("stderr")];
  return { ...console, log, info: log, debug: log, warn: error, error };
}

function cellHooks(sp: object, { stop, outbox }: Surroundings): Hooks {
  return {
    poll() {
      outbox.flushIfDue();
      // The signal stays up, so a loop that catches this meets it again on its next turn.
      if (stop.raised) throw new Interrupt("the cell was stopped");
    },
    async load(specifier, exports = []) {
      const module = specifier === "sampan" ? sp : await import(/* @vite-ignore */ specifier);
      for (const name of exports) {
        if (!(name in module)) throw new SyntaxError(`"${specifier}" does not export ${name}`);
      }
      return module;
    },
  };
}

const bytesOf = (tensor: Tensor) => (tensor.disposed ? 0 : tensor.size * tensor.elementSize());

/** Runs JavaScript cells, and answers questions about their variables. */
export class JavaScriptSession {
  readonly #scope: Scope;
  readonly #hooks: Hooks;
  readonly #sources = new Map<number, string>();

  constructor(
    predefined: { sp: object },
    private readonly around: Surroundings,
  ) {
    const { outbox, plotter } = around;
    function plot(name: unknown, x: unknown, y: unknown): void {
      if (typeof x !== "number" || typeof y !== "number") {
        throw new TypeError(
          "plot(name, x, y): x and y must be numbers. For a tensor, use .toNumber()",
        );
      }
      const objection = plotter.plot(String(name), x, y);
      if (objection) throw new RangeError(objection);
    }
    const display = (...values: unknown[]) => {
      for (const value of values) outbox.add({ bundle: this.#bundle(value) });
    };
    this.#scope = new Scope({ ...predefined, plot, display, console: cellConsole(outbox) });
    this.#hooks = cellHooks(predefined.sp, around);

    // The default of 10 could be spent inside the library before reaching a cell's line.
    Error.stackTraceLimit = 100;
    const reportStray = (event: Event, thrown: unknown) => {
      event.preventDefault();
      outbox.add({ stream: "stderr", text: `${describe(thrown, 0, this.#sources).text}\n` });
    };
    addEventListener("error", (event) => reportStray(event, event.error));
    addEventListener("unhandledrejection", (event) => reportStray(event, event.reason));
  }

  async run({ source, count, check }: Job): Promise<Outcome> {
    this.#sources.set(count, source);
    try {
      const { code, names } = rewrite(source);
      for (const name of names) this.#scope.declare(name);
      const cell = this.#scope.evaluate(`${code}\n//# sourceURL=${scriptName(count)}`);
      const last = await (cell as CellFunction)(this.#hooks);
      return {
        value: last?.value === undefined ? undefined : this.#bundle(last.value),
        mistake: check === undefined ? undefined : this.#firstMistake(check),
      };
    } catch (thrown) {
      return { error: describe(thrown, count, this.#sources) };
    }
  }

  complete(before: string): Completion[] {
    const [, path] = /((?:[\w$]+\.)*)[\w$]*$/.exec(before.slice(-200)) ?? [];
    return this.#scope.membersOf(path.split(".").slice(0, -1));
  }

  tensors(): LiveTensor[] {
    return this.#scope.variables().flatMap(([name, value]): LiveTensor[] => {
      if (value instanceof Layer) {
        const bytes = value.parameters().reduce((sum, tensor) => sum + bytesOf(tensor), 0);
        return [{ name, shape: null, dtype: value.constructor.name, bytes }];
      }
      if (!(value instanceof Tensor) || value.disposed) return [];
      return [{ name, shape: value.shape, dtype: value.dtype, bytes: bytesOf(value) }];
    });
  }

  #bundle(value: unknown): Bundle {
    const text = { "text/plain": inspect(value) };
    return value instanceof Tensor ? { ...this.around.python.describe(value), ...text } : text;
  }

  #firstMistake(check: string): Mistake | null {
    let mistake: Mistake | null = null;
    const expect = (subject: string, value: unknown, { dtype }: { dtype?: string } = {}) => {
      try {
        const found = this.#scope.evaluate(`(${subject})`);
        const got =
          found instanceof Tensor
            ? { value: found.toArray(), dtype: found.dtype }
            : { value: found };
        mistake ??= this.around.python.compare(subject, got, { value, dtype });
      } catch (error) {
        mistake ??= { subject, aspect: "error", got: String(error), wanted: "" };
      }
    };
    new Function("expect", check)(expect);
    return mistake;
  }
}
