import type { PyodideAPI } from "pyodide";
import type { Tensor } from "../../../wasm/src/tensor.js";
import type { Outbox } from "./outbox.js";
import type { Bundle, Display, Stream } from "./output.js";
import type { Plotter } from "./plotter.js";
import type { Dialect, Failure, Job, Mistake, Outcome, Questions } from "./protocol.js";
import { limitRecursion } from "./recursion.js";
import type { StopSignal } from "./stop.js";

/** A value of an exercise's check, with its dtype if it is, or has to be, a tensor. */
export interface Checked {
  value: unknown;
  dtype?: string;
}

function writer(stream: Stream, outbox: Outbox): { write(bytes: Uint8Array): number } {
  const decoder = new TextDecoder();
  return {
    write(bytes) {
      outbox.add({ stream, text: decoder.decode(bytes, { stream: true }) });
      return bytes.length;
    },
  };
}

/** JSON would turn NaN into null, which is no answer at all. */
function forJson(_key: string, item: unknown): unknown {
  if (typeof item === "bigint") return Number(item);
  return typeof item === "number" && !Number.isFinite(item) ? String(item) : item;
}

const toJson = (value: unknown) => JSON.stringify(value, forJson) ?? "null";

type Slip = Required<Pick<Failure, "message" | "line" | "column" | "repair">>;

/** The session of python/sampan/_notebook, which also draws and checks for JavaScript's cells. */
export class PythonSession {
  readonly #session;
  readonly #stopper;

  constructor(
    private readonly pyodide: PyodideAPI,
    outbox: Outbox,
    plotter: Plotter,
    stop: StopSignal,
    readLine: (prompt: string, isSecret: boolean) => string | undefined | false,
  ) {
    pyodide.setStdin({ stdin: () => null });
    pyodide.setStdout(writer("stdout", outbox));
    pyodide.setStderr(writer("stderr", outbox));
    const show = (json: string, isUpdate: boolean) => {
      const display: Display = JSON.parse(json);
      if (display.id) outbox.update(display.id, display);
      if (!isUpdate) outbox.add(display);
    };
    const { Session } = pyodide.pyimport("sampan._notebook.session");
    this.#session = Session(plotter.plot.bind(plotter), show, outbox.clear.bind(outbox));
    pyodide.pyimport("sampan._notebook.keyboard").connect_keyboard(readLine);
    this.#stopper = pyodide.pyimport("sampan._notebook.stopping").Stopper(() => stop.raise());
    limitRecursion(pyodide);
  }

  /** Whether a task of `asyncio` is still going. */
  get busy(): boolean {
    return this.#stopper.has_tasks();
  }

  /** Ends what Stop has begun, once the cell has returned or awaits. */
  stop(): void {
    this.#stopper.finish();
  }

  /** The code that a cell stands for, which differs if it holds prompts, fences or a margin. */
  plainCode(source: string): string {
    return JSON.parse(this.#session.ask("plain", toJson([source])));
  }

  async run({ source, count, exercise }: Job): Promise<Outcome> {
    try {
      const check = exercise ? [exercise.check, ...exercise.names] : [];
      return JSON.parse(await this.#session.run(source, count, ...check));
    } catch (error) {
      // Raised while the outcome was being written down, as by a late Stop. Python lives on.
      if (!(error instanceof this.pyodide.ffi.PythonError)) throw error;
      return { error: { name: error.type, message: "", text: error.type } };
    }
  }

  ask<Question extends keyof Questions>(
    question: Question,
    ...args: unknown[]
  ): ReturnType<Questions[Question]> {
    return JSON.parse(this.#session.ask(question, toJson(args)));
  }

  /** The typographer's character that explains a syntax error on `line`, if there is one. */
  slipInJavaScript(source: string, line: Failure["line"]): Slip | null {
    return JSON.parse(this.#session.ask("slip", toJson([source, line])));
  }

  describe(tensor: Tensor): Bundle {
    return JSON.parse(this.#session.describe(tensor.handle));
  }

  compare(subject: string, got: Checked, wanted: Checked): Mistake | null {
    const values = [toJson(got.value), toJson(wanted.value)];
    return JSON.parse(this.#session.compare(subject, ...values, got.dtype, wanted.dtype));
  }

  followGpuSwitch(isOn: boolean): void {
    this.pyodide.pyimport("sampan._bridge.place").follow_switch(isOn);
  }

  setDialect(dialect: Dialect): void {
    this.pyodide.pyimport("sampan").set_dialect(dialect);
  }
}
