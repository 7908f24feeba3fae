import { run } from "../programs.js";
import { withSampan } from "../targets/python.js";
import { paddleVenv } from "../tools/venvs.js";

/** @param {string[]} args */
export default async function conformance(args) {
  await run([await withSampan(await paddleVenv()), "tests/conformance/run.py", ...args]);
}
