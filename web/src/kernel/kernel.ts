import type { PyodideAPI } from "pyodide";
import type { load } from "../../../wasm/src/load.js";
import { Background } from "./background.js";
import { DATA_FOLDER } from "./boot.js";
import { WorkingFolder } from "./folder.js";
import type { GpuSwitch } from "./gpu.js";
import { JavaScriptSession } from "./javascript.js";
import { Outbox } from "./outbox.js";
import { Plotter } from "./plotter.js";
import type { Dialect, Job, Outcome, Prompt, Questions, Report } from "./protocol.js";
import { PythonSession } from "./python.js";
import type { Site } from "./site.js";
import type { StopSignal } from "./stop.js";

const WATCH_EVERY_MS = 100;

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

function readBytes({ FS }: PyodideAPI, path: string, caller = "readBytes"): Uint8Array {
  const { exists, object } = FS.analyzePath(path);
  if (!exists || !FS.isFile(object.mode)) throw new Error(`${caller}: there is no file ${path}`);
  try {
    return FS.readFile(path);
  } catch {
    throw new Error(`${caller}: ${path} cannot be read`);
  }
}

function readText(pyodide: PyodideAPI, path: string): string {
  const bytes = readBytes(pyodide, path, "readText");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TypeError(`readText: ${path} is not text in UTF-8. Save it again in that encoding`);
  }
}

/** Python and JavaScript cells, over one core and one file system. */
export class Kernel {
  readonly #outbox = new Outbox((output) => this.report("output", output));
  readonly #plotter = new Plotter(this.#outbox);
  readonly #folder: WorkingFolder;
  readonly #background: Background;
  readonly #python: PythonSession;
  readonly #javascript: JavaScriptSession;
  #inPythonCell = false;
  #running: Promise<void> | undefined;
  #watch: ReturnType<typeof setTimeout> | undefined;

  constructor(
    pyodide: PyodideAPI,
    site: Site,
    private readonly sp: Awaited<ReturnType<typeof load>>,
    private readonly signal: StopSignal,
    private readonly gpu: GpuSwitch,
    private readonly report: (...report: Report) => void,
    /** Blocks for the answer to an `input` report. Absent where a worker cannot. */
    private readonly nextLine?: () => string | undefined,
  ) {
    const [outbox, plotter] = [this.#outbox, this.#plotter];
    this.#folder = new WorkingFolder(pyodide, site, outbox, (changes) => report("files", changes));
    this.#background = new Background(signal);
    const readLine = (text: string, isSecret: boolean) => this.#readLine({ text, isSecret });
    this.#python = new PythonSession(pyodide, outbox, plotter, signal, readLine);
    this.#javascript = new JavaScriptSession(
      {
        sp,
        readBytes: (path: string) => readBytes(pyodide, path),
        readText: (path: string) => readText(pyodide, path),
        SAMPAN_DATA: DATA_FOLDER,
      },
      { background: this.#background, outbox, plotter, python: this.#python },
    );
  }

  readonly questions: Questions = {
    complete: (language, before) =>
      language === "python"
        ? this.#python.ask("complete", before)
        : this.#javascript.complete(before),
    signature: (before) => this.#python.ask("signature", before),
    window: (source, start) => this.#python.ask("window", source, start),
    guess: (source, pixels) => this.#python.ask("guess", source, pixels),
    transcribed: (pasted) => this.#python.ask("transcribed", pasted),
    tensors: () => {
      const { named, ...total } = this.#python.ask("tensors");
      return { ...total, named: [...named, ...this.#javascript.tensors()] };
    },
  };

  /** Python calls this every few bytecodes, since no timer fires while it computes. */
  takeInterrupt(): boolean {
    if (this.#inPythonCell) this.#folder.syncIfDue();
    this.#outbox.flushIfDue();
    return this.#inPythonCell && this.signal.take();
  }

  setGpu(isOn: boolean): void {
    this.gpu.set(isOn, () => this.#python.followGpuSwitch(isOn));
  }

  run(job: Job): Promise<void> {
    this.#running = this.#run(job);
    return this.#running;
  }

  /** Returns once the cell, and all that cells have left running, has ended. */
  async stop(ticket: string | undefined): Promise<void> {
    // If a Python cell has let this message through, it awaits, and is cancelled instead.
    this.#inPythonCell = false;
    this.signal.raise();
    this.#python.stop();
    do {
      this.#background.cancel();
      await nextTask();
    } while (this.#background.busy);
    await this.#running;
    this.signal.reset(ticket);
    this.#watchBackground();
  }

  async #run(job: Job): Promise<void> {
    await this.gpu.settled;
    this.#outbox.startCell();
    this.#plotter.startCell();
    this.#folder.startCell(job);
    this.#python.setDialect(job.dialect);
    const outcome = await (job.language === "python" ? this.#runPython(job) : this.#runScript(job));
    if (outcome.value) this.#outbox.clearIfWaiting();
    this.#outbox.flush();
    this.#watchBackground();
    // A JavaScript cell may have called `enable`.
    if (this.gpu.state.name) this.report("gpu", this.gpu.state);
    const dialect = this.sp.getDialect() as Dialect;
    this.report("done", outcome, dialect === job.dialect ? undefined : dialect);
  }

  async #runPython(job: Job): Promise<Outcome> {
    const source = this.#python.plainCode(job.source);
    if (source !== job.source) this.report("source", source);
    this.#inPythonCell = true;
    const outcome = await this.#python.run({ ...job, source });
    this.#inPythonCell = false;
    return outcome;
  }

  async #runScript(job: Job): Promise<Outcome> {
    const outcome = await this.#javascript.run(job);
    // A loop that awaits only microtasks never lets a task start, and so counts as the cell's.
    await nextTask();
    return outcome;
  }

  #readLine(prompt: Prompt): string | undefined | false {
    // Between cells there is no place for a field.
    if (!this.#inPythonCell || !this.nextLine) return false;
    this.#outbox.clearIfWaiting();
    this.#outbox.flush();
    this.report("input", prompt);
    return this.nextLine();
  }

  #watchBackground(): void {
    const busy = this.#background.busy || this.#python.busy;
    this.#folder.sync();
    if (busy !== (this.#watch !== undefined)) this.report("background", busy);
    clearTimeout(this.#watch);
    this.#watch = busy ? setTimeout(() => this.#watchBackground(), WATCH_EVERY_MS) : undefined;
  }
}
