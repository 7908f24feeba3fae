import { run } from "../programs.js";
import { withSampan } from "../targets/python.js";
import { paddleVenv, torchVenv } from "../tools/venvs.js";

/** @param {string[]} args */
export default async function conformance(args) {
  // PyTorch is several gigabytes, so it is installed only if its examples will run.
  const isPaddleAlone = /(^| )(--count|--only[= ]paddle)( |$)/.test(args.join(" "));
  const venv = await (isPaddleAlone ? paddleVenv() : torchVenv());
  await run([await withSampan(venv), "tests/conformance/run.py", ...args]);
}
