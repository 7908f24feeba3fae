import type { PyodideAPI } from "pyodide";
import type { Tensor } from "../../../wasm/src/tensor.js";
import type { Outbox } from "./outbox.js";
import type { Bundle, Stream } from "./output.js";
import type { Plotter } from "./plotter.js";
import type { Dialect, Job, Mistake, Outcome, Questions } from "./protocol.js";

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

const toJson = (value: unknown) =>
  JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? Number(item) : item)) ?? "null";

/** The session of python/sampan/_notebook, which also draws and checks for JavaScript's cells. */
export class PythonSession {
  readonly #session;

  constructor(
    private readonly pyodide: PyodideAPI,
    outbox: Outbox,
    plotter: Plotter,
  ) {
    pyodide.setStdin({ stdin: () => null });
    pyodide.setStdout(writer("stdout", outbox));
    pyodide.setStderr(writer("stderr", outbox));
    const show = (bundle: string, key?: string) => outbox.add({ bundle: JSON.parse(bundle), key });
    const { Session } = pyodide.pyimport("sampan._notebook.session");
    this.#session = Session(plotter.plot.bind(plotter), show);
  }

  run({ source, count, check }: Job): Outcome {
    try {
      return JSON.parse(this.#session.run(source, `Cell [${count}]`, check));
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

  describe(tensor: Tensor): Bundle {
    return JSON.parse(this.#session.describe(tensor.handle));
  }

  compare(subject: string, got: Checked, wanted: Checked): Mistake | null {
    const values = [toJson(got.value), toJson(wanted.value)];
    return JSON.parse(this.#session.compare(subject, ...values, got.dtype, wanted.dtype));
  }

  setDialect(dialect: Dialect): void {
    this.pyodide.pyimport("sampan").set_dialect(dialect);
  }
}
