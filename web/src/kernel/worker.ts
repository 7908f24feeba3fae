// The worker that holds the kernel, and its end of the messages in protocol.ts.
// This comes first, since the modules below make registries as they load.
import "./finalizers.js";
import { load } from "../../../wasm/src/load.js";
import { announceFetches } from "../offline/used.js";
import { bootPython } from "./boot.js";
import { GpuSwitch } from "./gpu.js";
import { Kernel } from "./kernel.js";
import { waitForLine } from "./keyboard.js";
import type { Questions, Reply, Report, Request, Start } from "./protocol.js";
import { copiedSite, hostedSite } from "./site.js";
import { StopSignal } from "./stop.js";
import { TicketChannel } from "./tickets.js";

const report = (...message: Report) => postMessage(message);

let kernel: Kernel;
const gpu = new GpuSwitch((state) => report("gpu", state));

async function start({ site: url, sandbox, flag, ticket, lines }: Start): Promise<void> {
  const signal = new StopSignal(flag);
  signal.reset(ticket);
  const channel = new TicketChannel(sandbox?.tickets ?? []);
  const lineFromFrame = () => {
    const bytes = channel.receive();
    return bytes ? new TextDecoder().decode(bytes) : undefined;
  };
  const nextLine = sandbox ? lineFromFrame : lines && (() => waitForLine(lines));
  const site = sandbox ? copiedSite(url, sandbox, channel) : hostedSite(url);
  const pyodide = await bootPython({
    site,
    progress: (fraction) => report("progress", fraction),
    installing: (name, fraction) => report("installing", name, fraction),
    requestGpu: gpu.request,
    takeInterrupt: () => kernel?.takeInterrupt() ?? false,
  });
  kernel = new Kernel(pyodide, site, await load(), signal, gpu, report, nextLine);
}

function reply(question: keyof Questions, args: unknown[]): Reply {
  try {
    return { answer: Reflect.apply(kernel.questions[question], undefined, args) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

// The page sends nothing after "start" until it has heard "ready".
async function serve(request: Request): Promise<void> {
  if (request.type === "start") {
    await start(request);
    report("ready");
  } else if (request.type === "stop") {
    await kernel.stop(request.ticket);
    report("stopped");
  } else if (request.type === "ask") {
    report("answer", request.id, reply(request.question, request.args));
  } else if (request.type === "gpu") {
    kernel.setGpu(request.isOn);
  } else if (request.type === "run") {
    await kernel.run(request.job);
  }
}

announceFetches();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  serve(data).catch((error) => report("dead", String(error)));
});
