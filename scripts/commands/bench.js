import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Failure } from "../failure.js";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { library } from "../targets/library.js";
import { nativePython, withSampan } from "../targets/python.js";
import { site } from "../targets/site.js";
import { wheels } from "../targets/wheels.js";
import { chromium } from "../tools/browsers.js";
import { benchmarkModels } from "../tools/hub.js";
import { torchVenv } from "../tools/venvs.js";

const PARTS = [
  "chromium",
  "native",
  "ops",
  "models",
  "spellings",
  "loaded",
  "scaling",
  "start",
  "webgpu",
];

/** @param {string[]} args */
export default async function bench(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      threads: { type: "string", default: String(availableParallelism()) },
      only: { type: "string", default: "" },
      json: { type: "string", default: "build/bench.json" },
    },
  });
  const parts = positionals.length > 0 ? positionals : ["chromium", "native"];
  const unknown = parts.find((part) => !PARTS.includes(part));
  if (unknown) throw new Failure(`"${unknown}" is not one of ${PARTS.join(", ")}.`);
  if (parts.includes("webgpu") && args.length > 1) {
    throw new Failure("webgpu only serves its page, and so takes no other part or option.");
  }
  if (!/^[1-9]\d*$/.test(values.threads)) throw new Failure("--threads takes a number from 1 up.");

  const inChromium = parts.includes("chromium");
  const opensSite = parts.includes("start");
  const isNative = ["native", "ops", "models", "spellings", "scaling"].some((part) =>
    parts.includes(part),
  );
  const loadsModels = parts.includes("loaded");
  const env = inChromium || opensSite || loadsModels ? { SAMPAN_CHROMIUM: await chromium() } : {};
  if (inChromium) await Promise.all([library(), wheels()]);
  if (loadsModels || parts.includes("webgpu")) await library();
  if (opensSite) await site();
  const settings = {
    parts,
    python: isNative ? await withSampan(await torchVenv()) : loadsModels && (await nativePython()),
    hub: loadsModels && (await benchmarkModels()),
    threads: Number(values.threads),
    only: values.only,
    json: resolve(root, values.json),
  };
  await run([process.execPath, "bench/run.js", JSON.stringify(settings)], { env });
}
