import { format, inspect } from "node-inspect-extracted";
import { Layer } from "../../../wasm/src/nn/layer.js";
import { Tensor } from "../../../wasm/src/tensor.js";
import * as webgpu from "../../../wasm/src/webgpu/index.js";
import { type Background, Interrupt } from "./background.js";
import type { Outbox } from "./outbox.js";
import type { Bundle, Stream } from "./output.js";
import type { Plotter } from "./plotter.js";
import type { Check, Completion, Failure, Job, LiveTensor, Mistake, Outcome } from "./protocol.js";
import type { PythonSession } from "./python.js";
import { type CellFunction, type Hooks, rewrite } from "./rewrite.js";
import { Scope } from "./scope.js";
import { describe, scriptName } from "./stack.js";

interface Surroundings {
  background: Background;
  outbox: Outbox;
  plotter: Plotter;
  python: PythonSession;
}

interface Expectation {
  dtype?: string;
  say?: Mistake["say"];
}

function cellConsole(outbox: Outbox): Console {
  const printer =
    (stream: Stream) =>
    (...values: unknown[]) =>
      outbox.add({ stream, text: `${format(...values)}\n` });
  const [log, error] = [printer("stdout"), printer("stderr")];
  return { ...console, log, info: log, debug: log, warn: error, error };
}

function cellHooks(sp: object, { background, outbox }: Surroundings): Hooks {
  return {
    poll() {
      outbox.flushIfDue();
      background.throwIfStopped();
    },
    wait: (operand) => background.wait(operand),
    async load(specifier, exports = []) {
      const own = new Map([
        ["sampan", sp],
        ["sampan/webgpu", webgpu],
      ]);
      const module = own.get(specifier) ?? (await import(/* @vite-ignore */ specifier));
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
    predefined: { sp: object; [name: string]: unknown },
    private readonly around: Surroundings,
  ) {
    const { background, outbox, plotter } = around;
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
    const console = cellConsole(outbox);
    this.#scope = new Scope({ ...predefined, plot, display, console }, background.timers);
    this.#hooks = cellHooks(predefined.sp, around);

    // The default of 10 could be spent inside the library before reaching a cell's line.
    Error.stackTraceLimit = 100;
    const reportStray = (event: Event, thrown: unknown) => {
      event.preventDefault();
      if (thrown instanceof Interrupt) return;
      outbox.add({ stream: "stderr", text: `${describe(thrown, 0, this.#sources).text}\n` });
    };
    addEventListener("error", (event) => reportStray(event, event.error));
    addEventListener("unhandledrejection", (event) => reportStray(event, event.reason));
  }

  async run({ source, count, exercise }: Job): Promise<Outcome> {
    this.#sources.set(count, source);
    const restore = this.#scope.hide(exercise?.names ?? []);
    const hooks = { ...this.#hooks };
    try {
      const { code, names } = rewrite(source);
      for (const name of names) this.#scope.declare(name);
      const cell = this.#scope.evaluate(`${code}\n//# sourceURL=${scriptName(count)}`);
      const { value } = (await this.around.background.wait((cell as CellFunction)(hooks))) ?? {};
      // In an exercise, null is the blank to fill in.
      const isShown = value !== undefined && !(exercise && value === null);
      return {
        value: isShown ? this.#bundle(value) : undefined,
        mistake: exercise && this.#firstMistake(exercise),
      };
    } catch (thrown) {
      return { error: this.#failure(thrown, source, count, hooks.line) };
    } finally {
      restore();
    }
  }

  complete(before: string): Completion[] {
    const [dotted] = /[\w$.]*$/.exec(before.slice(-200).replaceAll("...", " ")) ?? [""];
    return this.#scope.membersOf(dotted.split(".").slice(0, -1));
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

  #failure(thrown: unknown, source: string, count: number, line: number | undefined): Failure {
    const failure = describe(thrown, count, this.#sources, line);
    const isUnparsed = thrown instanceof SyntaxError && "loc" in thrown;
    const slip = isUnparsed && this.around.python.slipInJavaScript(source, failure.line);
    if (!slip) return failure;
    const blamed = Object.assign(new SyntaxError(slip.message), { loc: slip });
    return { ...describe(blamed, count, this.#sources), ...slip };
  }

  #firstMistake({ check, names }: Check): Mistake | null {
    const blanks = names.filter((name) => Reflect.get(globalThis, name) == null);
    const compare = (subject: string, value: unknown, dtype?: string): Mistake | null => {
      const blank = subject.split(/\W+/).find((word) => blanks.includes(word));
      if (blank) return { subject: blank, aspect: "missing", got: "", wanted: "" };
      try {
        const found = this.#scope.evaluate(`(${subject})`);
        const got =
          found instanceof Tensor
            ? { value: found.toArray(), dtype: found.dtype }
            : { value: found };
        return this.around.python.compare(subject, got, { value, dtype });
      } catch (error) {
        if (error instanceof Interrupt) throw error;
        return { subject, aspect: "error", got: String(error), wanted: "" };
      }
    };
    let mistake: Mistake | null = null;
    new Function("expect", check)(
      (subject: string, value: unknown, { dtype, say }: Expectation = {}) => {
        if (mistake) return;
        mistake = compare(subject, value, dtype);
        if (mistake && say && mistake.aspect !== "missing")
          mistake = { ...mistake, subject: "", say };
      },
    );
    return mistake;
  }
}
