// The peak memory of saving and of loading weights in Node, as a multiple of their size.
//   node bench/weights/peaks.js MEGABYTES
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdtempSync, rmSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import sirv from "sirv";

const ACTIONS = [
  "serializeStream",
  "deserializeStream",
  "fetchModel",
  "onnx.saveStream",
  "fetchModel of ONNX",
];
const WIDTH = 500;
const [, program, megabytes, action, folder, url] = process.argv;

async function measure() {
  const sp = await import("../../dist/wasm/src/index.js");
  const { Embedding, Linear, Sequential } = sp.nn;
  // Half of the size is in one tensor.
  const network = (half) => {
    const linears = Array.from({ length: half }, () => new Linear(WIDTH, WIDTH));
    return new Sequential(new Embedding(half * WIDTH, WIDTH), ...linears);
  };
  const run = async (half) => {
    const net = sp.lazyGuard(() => network(half));
    const path = join(folder, String(half));
    if (action === "serializeStream") {
      for (const weight of net.parameters()) sp.noGrad(() => weight.fill_(0.1));
      await writeFile(path, sp.serializeStream(net.stateDict()));
    } else if (action === "onnx.saveStream") {
      for (const weight of net.parameters()) sp.noGrad(() => weight.fill_(0.1));
      await writeFile(path, sp.onnx.saveStream(net, [{ shape: [null], dtype: "int64" }]));
    } else if (action === "fetchModel of ONNX") {
      await sp.fetchModel(`${url}/${half}`);
    } else {
      const source = action === "fetchModel" ? `${url}/${half}` : createReadStream(path);
      net.setStateDict(await sp[action](source));
    }
    return statSync(path).size;
  };
  // A small round first, so that loading Node's own modules is not counted.
  await run(1);
  const before = process.memoryUsage.rss();
  const size = await run(megabytes >> 1);
  console.log(action, ((1024 * process.resourceUsage().maxRSS - before) / size).toFixed(2));
}

async function measureEach() {
  const folder = mkdtempSync(join(tmpdir(), "sampan-weights-"));
  const server = createServer(sirv(folder, { dev: true }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  try {
    for (const action of ACTIONS) {
      const args = [program, megabytes, action, folder, url];
      process.stdout.write((await promisify(execFile)(process.execPath, args)).stdout);
    }
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
}

await (action ? measure() : measureEach());
