// The kernel: one worker, in which Python and JavaScript cells share one core and one file system.
import { load } from "../../../wasm/src/load.js";
import { DATA_FOLDER } from "./boot.js";
import { javascriptCells } from "./javascript.js";
import { Outbox } from "./outbox.js";
import type { Dialect, Job, Outcome, Report, Request } from "./protocol.js";
import { startPythonCells } from "./python.js";

interface Kernel {
  run(job: Job): Outcome | Promise<Outcome>;
  setDialect(dialect: Dialect): void;
}

const report = (message: Report) => postMessage(message);
const outbox = new Outbox((output) => report({ type: "output", output }));

async function start(site: string, stop: Int32Array): Promise<Kernel> {
  const [python, sp] = await Promise.all([startPythonCells(site, stop, outbox), load()]);
  const predefined = { sp, readText: python.readText, SAMPAN_DATA: DATA_FOLDER };
  const runJavaScript = javascriptCells(predefined, stop, outbox);
  return {
    run: (job) => (job.language === "python" ? python.run(job) : runJavaScript(job)),
    setDialect(dialect) {
      sp.setDialect(dialect);
      python.setDialect(dialect);
    },
  };
}

let kernel: Kernel;

// The page sends nothing after "start" until it has heard "ready".
async function serve(request: Request): Promise<void> {
  if (request.type === "start") {
    kernel = await start(request.site, request.stop);
    report({ type: "ready" });
  } else if (request.type === "dialect") {
    kernel.setDialect(request.dialect);
  } else {
    outbox.startCell();
    const outcome = await kernel.run(request.job);
    outbox.flush();
    report({ type: "done", outcome });
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  serve(data).catch((error) => report({ type: "dead", reason: String(error) }));
});
