import { type Ask, KernelClient } from "../kernel/client.js";
import { joinOutputs, updated } from "../kernel/output.js";
import type { Check, Dialect, FileChange, GpuState, Outcome, Prompt } from "../kernel/protocol.js";
import { t } from "../words/index.js";
import { type Cell, clearResults, isCode, recordOutcome } from "./cell.js";
import type { Folder } from "./folder.js";
import type { Notebook } from "./notebook.js";
import type { Notices } from "./notices.js";

export type Status = "loading" | "ready" | "running" | "background" | "stopping" | "failed";

/** The open notebook, whose cells and files the kernel works on. */
export interface Subject {
  notebook: Notebook;
  folder: Folder;
  trusted: boolean;
  /** Results have changed, and should be saved. */
  touch(): void;
}

/** Feeds cells to the kernel one at a time. */
export class Runner {
  /** While Python or a package is loading, from 0 to 1. */
  progress = 0;
  /** The package that a cell is waiting for. */
  installing: string | undefined;
  /** Grows whenever the kernel's variables may have changed. */
  version = 0;
  running: Cell | undefined;
  /** The cell that is running, or else the last that ran: it gets the output of timers. */
  latest: Cell | undefined;
  /** What the running cell waits for the reader to type. */
  prompt: Prompt | undefined;
  gpu: GpuState = {};
  /** The kernel starts before the page has these. */
  page: { notices?: Notices; changed(): void } = { changed() {} };
  #subject: Subject | undefined;
  #kernel: KernelClient;
  #state: "loading" | "started" | "stopping" | "failed" = "loading";
  #started = Promise.withResolvers<void>();
  #hasBackground = false;
  /** Each waiting cell, with its exercise's check. */
  readonly #queue = new Map<Cell, Check | undefined>();
  readonly #holds = new Set<Promise<unknown>>();
  /** The cells that this kernel has run without an error. */
  #succeeded = new WeakSet<Cell>();
  /** The id of each file as this kernel has it. */
  readonly #files = new Map<string, string>();
  #count = 0;
  /** What the kernel has last been told of the GPU switch. */
  #wantsGpu = false;
  #frame: number | undefined;

  constructor(trusted: boolean) {
    this.#kernel = this.#startKernel(trusted);
  }

  get status(): Status {
    if (this.#state !== "started") return this.#state;
    if (this.running) return "running";
    return this.#hasBackground ? "background" : "ready";
  }

  get started(): boolean {
    return this.#state === "started" || this.#state === "stopping";
  }

  get canStop(): boolean {
    return this.running !== undefined || this.#hasBackground || this.#queue.size > 0;
  }

  /** Whether the kernel is outside the sandbox. */
  get trusted(): boolean {
    return this.#kernel.trusted;
  }

  isQueued(cell: Cell): boolean {
    return this.#queue.has(cell);
  }

  hasRun(cell: Cell): boolean {
    return this.#succeeded.has(cell);
  }

  readonly ask: Ask = async (question, ...args) =>
    this.started ? this.#kernel.ask(question, ...args) : undefined;

  /** Unlike `ask`, this waits for the kernel to start, and no cell starts before the answer is used. */
  readonly transcribe = (pasted: string, use: (plain: string) => void): void => {
    const answer = this.#started.promise.then(() => this.ask("transcribed", pasted));
    this.hold(answer.then((plain) => typeof plain === "string" && use(plain)));
  };

  /** No cell starts until `work` has ended. */
  hold(work: Promise<unknown>): void {
    this.#holds.add(work);
    const release = () => this.#holds.delete(work) && this.#advance();
    work.then(release, release);
  }

  enqueue(cell: Cell, check?: Check): void {
    if (this.#state === "failed") this.restart();
    this.#queue.set(cell, check);
    this.#advance();
  }

  /** Takes the cell out of the queue, and stops it if it is running. */
  withdraw(cell: Cell): void {
    this.#queue.delete(cell);
    if (cell === this.running) this.stop();
  }

  stop(): void {
    this.#queue.clear();
    if (this.canStop) {
      this.#state = "stopping";
      this.#kernel.stop();
      this.answer();
    }
    this.page.changed();
  }

  /** A kernel that is still loading hears of it later. */
  setGpu(isOn: boolean): void {
    if (!this.started) return;
    [this.gpu, this.#wantsGpu] = [{}, isOn];
    this.#kernel.setGpu(isOn);
  }

  /** Gives the cell that waits its line, or none. */
  answer(line?: string): void {
    if (this.prompt) this.#kernel.answer(line);
    this.prompt = undefined;
    this.page.changed();
  }

  restart(message?: string): void {
    this.#abandon();
    this.#kernel = this.#startKernel(this.#subject?.trusted ?? this.trusted);
    if (message) this.page.notices?.show({ message, topic: "kernel" });
    this.page.changed();
  }

  /** Leaves nothing of one notebook for the next. */
  open(subject: Subject): void {
    const needsKernel = this.#count > 0 || subject.trusted !== this.trusted;
    if (needsKernel) this.#abandon();
    this.#queue.clear();
    this.#holds.clear();
    [this.#subject, this.#count, this.latest] = [subject, 0, undefined];
    if (needsKernel) this.#kernel = this.#startKernel(subject.trusted);
    this.#followGpuSwitch();
  }

  #startKernel(trusted: boolean): KernelClient {
    if (this.#state !== "loading") this.#started = Promise.withResolvers();
    [this.#state, this.progress, this.installing] = ["loading", 0, undefined];
    [this.gpu, this.#wantsGpu] = [{}, false];
    return new KernelClient(trusted, {
      progress: (fraction) => {
        this.progress = fraction;
        this.page.changed();
      },
      ready: () => this.#resume(),
      installing: (name, fraction = 0) => {
        [this.installing, this.progress] = [name, fraction];
        this.page.changed();
      },
      stopped: () => {
        this.page.notices?.dismiss("stuck");
        this.#resume();
      },
      source: (source) => {
        const cell = this.running;
        if (!cell) return;
        if (cell.source === cell.ranSource) this.#subject?.notebook.setSource(cell, source);
        cell.ranSource = source;
      },
      output: (batch) => {
        const cells = batch.updates.size > 0 ? this.#subject?.notebook.cells : undefined;
        for (const cell of cells ?? []) cell.output = updated(cell.output, batch.updates);
        if (this.latest) this.latest.output = joinOutputs(this.latest.output, batch);
        // Drawing each message would leave a slow device ever further behind, and deaf to Stop.
        this.#frame ??= requestAnimationFrame(() => {
          this.#frame = undefined;
          if (this.latest) this.#subject?.touch();
        });
      },
      input: (prompt) => {
        this.prompt = prompt;
        if (this.#state === "stopping") this.answer();
        this.page.changed();
      },
      files: (changes) => this.#takeFiles(changes),
      done: (outcome, dialect) => this.#finish(outcome, dialect),
      gpu: (state) => {
        this.gpu = state;
        if (state.problem)
          this.page.notices?.show({ message: t.noGpu(state.problem), topic: "kernel" });
        this.page.changed();
      },
      background: (busy) => {
        this.#hasBackground = busy;
        this.version++;
        this.page.changed();
      },
      stuck: () => {
        const action = { label: t.restartAnyway, run: () => this.restart(t.restarted) };
        this.page.notices?.show({ message: t.willNotStop, topic: "stuck", action });
      },
      dead: (reason) => {
        if (this.#state !== "loading") return this.restart(t.crashed(reason));
        this.#abandon();
        this.#state = "failed";
        this.#started.resolve();
        this.page.notices?.show({ message: t.couldNotStart(reason), topic: "kernel" });
      },
    });
  }

  #resume(): void {
    this.#state = "started";
    this.#started.resolve();
    this.version++;
    this.#advance();
  }

  #abandon(): void {
    if (this.running) {
      this.running.outcome = { error: { name: "Restart", message: "", text: t.endedByRestart } };
      this.#subject?.touch();
    }
    this.#kernel.terminate();
    this.page.notices?.dismiss("stuck");
    this.#subject?.folder.showAllTaught();
    this.#queue.clear();
    this.#files.clear();
    this.prompt = undefined;
    [this.running, this.#hasBackground, this.#succeeded] = [undefined, false, new WeakSet()];
    this.version++;
  }

  #takeFiles(changes: FileChange[]): void {
    const folder = this.#subject?.folder;
    folder?.changeByCode(changes);
    for (const { path } of changes) {
      const file = folder?.own.get(path);
      if (file) this.#files.set(path, file.id);
      else this.#files.delete(path);
    }
  }

  /** What the kernel has to change to have the folder's files. */
  #giveFiles({ files }: Folder): FileChange[] {
    const removed = [...this.#files.keys()].filter((path) => !files.has(path));
    const changed = [...files].filter(([path, { id }]) => this.#files.get(path) !== id);
    for (const path of removed) this.#files.delete(path);
    for (const [path, { id }] of changed) this.#files.set(path, id);
    return [
      ...removed.map((path) => ({ path })),
      ...changed.map(([path, { blob, hosted }]) => ({ path, blob, hosted })),
    ];
  }

  #followGpuSwitch(): void {
    const isOn = this.#subject?.notebook.wantsGpu ?? false;
    if (isOn !== this.#wantsGpu) this.setGpu(isOn);
  }

  #advance(): void {
    this.#followGpuSwitch();
    for (const [cell, exercise] of this.#queue) {
      if (this.#state !== "started" || this.running || this.#holds.size > 0 || !this.#subject)
        break;
      this.#queue.delete(cell);
      const { kind: language, source } = cell;
      if (!isCode(language)) continue;
      const [count, { notebook, folder }] = [++this.#count, this.#subject];
      clearResults(cell);
      Object.assign(cell, { count, ranSource: source });
      this.running = this.latest = cell;
      const around = { place: folder.place, files: this.#giveFiles(folder) };
      this.#kernel.run({ language, source, count, exercise, ...around, dialect: notebook.dialect });
    }
    this.page.changed();
  }

  #finish(outcome: Outcome, chosen: Dialect | undefined): void {
    if (this.running) recordOutcome(this.running, outcome);
    if (this.running && !outcome.error) this.#succeeded.add(this.running);
    if (chosen) this.#subject?.notebook.setDialect(chosen);
    // Later cells build on this one. After Stop, though, the queue holds only newer requests.
    if (outcome.error && this.#state !== "stopping") this.#queue.clear();
    this.running = undefined;
    this.version++;
    this.#subject?.touch();
    this.#advance();
  }
}
