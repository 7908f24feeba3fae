import { join } from "node:path";
import { run } from "../programs.js";
import { paddleVenv } from "../tools/venvs.js";

/** @param {string[]} args */
export default async function record(args) {
  await run([join(await paddleVenv(), "python"), "tests/ops/record.py", ...args]);
}
