import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { NotebookPage } from "./notebook.js";

test("a network that real Paddle trained predicts, and trains on, as it did there", async (t) => {
  const notebook = await NotebookPage.open();
  t.after(() => notebook.close());
  const run = ["run.pdparams", "run.pdopt", "run.npy"].map((name) => `checkpoints/paddle/${name}`);
  const files = ["checkpoint_samples.py", ...run].map((path) => [
    path.split("/").at(-1),
    readFileSync(new URL(`../python/${path}`, import.meta.url), "base64"),
  ]);
  const { value, error } = await notebook.python(`
import base64, pathlib, runpy, paddle
for name, text in ${JSON.stringify(files)}:
    pathlib.Path(name).write_bytes(base64.b64decode(text))
runpy.run_path("checkpoint_samples.py")["check_run"](paddle, pathlib.Path())
"equal"`);
  assert.deepEqual([error, value], [undefined, "'equal'"]);
});
