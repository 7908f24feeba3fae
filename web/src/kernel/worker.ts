// The kernel: one worker, in which Python and JavaScript cells share one core and one file system.
import { load } from "../../../wasm/src/load.js";
import { bootPython, DATA_FOLDER } from "./boot.js";
import { workingFolder } from "./folder.js";
import { JavaScriptSession } from "./javascript.js";
import { Outbox } from "./outbox.js";
import { Plotter } from "./plotter.js";
import type { Dialect, Job, Outcome, Questions, Report, Request } from "./protocol.js";
import { PythonSession } from "./python.js";
import { StopSignal } from "./stop.js";

interface Kernel {
  run(job: Job, ticket: string | undefined): Promise<Outcome>;
  setDialect(dialect: Dialect): void;
  questions: Questions;
}

const report = (message: Report) => postMessage(message);

async function start(site: string, stop: StopSignal): Promise<Kernel> {
  const outbox = new Outbox((output) => report({ type: "output", output }));
  const plotter = new Plotter(outbox);
  let inPythonCell = false;
  const pyodide = await bootPython({
    site,
    progress: (fraction) => report({ type: "progress", fraction }),
    takeInterrupt() {
      outbox.flushIfDue();
      return inPythonCell && stop.take();
    },
  });
  const sp = await load();
  const python = new PythonSession(pyodide, outbox, plotter);

  function readText(path: string): string {
    try {
      return pyodide.FS.readFile(path, { encoding: "utf8" });
    } catch {
      throw new Error(`readText: there is no file ${path}`);
    }
  }
  const predefined = { sp, readText, SAMPAN_DATA: DATA_FOLDER };
  const javascript = new JavaScriptSession(predefined, { stop, outbox, plotter, python });

  return {
    async run(job, ticket) {
      outbox.startCell();
      plotter.startCell();
      stop.startCell(ticket);
      inPythonCell = job.language === "python";
      const outcome = inPythonCell ? python.run(job) : await javascript.run(job);
      inPythonCell = false;
      stop.endCell();
      outbox.flush();
      // The value would only be the exercise's own blank.
      return outcome.mistake?.aspect === "missing" ? { mistake: outcome.mistake } : outcome;
    },
    setDialect(dialect) {
      sp.setDialect(dialect);
      python.setDialect(dialect);
    },
    questions: {
      ...workingFolder(pyodide),
      complete: (language, before) =>
        language === "python" ? python.ask("complete", before) : javascript.complete(before),
      signature: (before) => python.ask("signature", before),
      window: (source, start) => python.ask("window", source, start),
      guess: (source, pixels) => python.ask("guess", source, pixels),
      tensors() {
        const { named, ...total } = python.ask("tensors");
        return { ...total, named: [...named, ...javascript.tensors()] };
      },
    },
  };
}

let kernel: Kernel;

function answer(question: keyof Questions, args: unknown[]): { answer?: unknown; error?: string } {
  try {
    return { answer: Reflect.apply(kernel.questions[question], undefined, args) };
  } catch (error) {
    // Emscripten's file system throws objects that are no Errors.
    const { message, name, errno } = error as Error & { errno?: number };
    return { error: message || `${name} ${errno}` };
  }
}

// The page sends nothing after "start" until it has heard "ready".
async function serve(request: Request): Promise<void> {
  if (request.type === "start") {
    kernel = await start(request.site, new StopSignal(request.stop));
    report({ type: "ready" });
  } else if (request.type === "dialect") {
    kernel.setDialect(request.dialect);
  } else if (request.type === "ask") {
    report({ type: "answer", id: request.id, ...answer(request.question, request.args) });
  } else {
    report({ type: "done", outcome: await kernel.run(request.job, request.ticket) });
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  serve(data).catch((error) => report({ type: "dead", reason: String(error) }));
});
