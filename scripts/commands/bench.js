import { run } from "../programs.js";
import { library } from "../targets/library.js";
import { chromium } from "../tools/system.js";

/** @param {string[]} args */
export default async function bench(args) {
  const env = { SAMPAN_CHROMIUM: chromium() };
  await library();
  await run([process.execPath, "bench/run.js", ...args], { env });
}
