import { join } from "node:path";
import { run } from "../programs.js";
import { paddleVenv, torchVenv } from "../tools/venvs.js";

/** @param {string[]} args families of ops, `layers`, or `programs` and the names of some */
export default async function record(args) {
  if (args[0] === "programs") {
    const venv =
      args.length === 1 || args.some((name) => name.startsWith("torch")) ? torchVenv : paddleVenv;
    await run([join(await venv(), "python"), "tests/python/record.py", ...args.slice(1)]);
  } else if (args[0] === "layers") {
    await run([join(await paddleVenv(), "python"), "tests/layers/record.py"]);
  } else {
    await run([join(await paddleVenv(), "python"), "tests/ops/record.py", ...args]);
  }
}
