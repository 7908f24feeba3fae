// What each kind of install must be able to do.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { App, inCheckout } from "../apps/app.js";
import { NotebookPage } from "../browser/notebook.js";

export function outside(t) {
  const app = new App();
  t.after(app.remove);
  app.env.SAMPAN_OFFLINE = "1";
  copyFileSync(inCheckout("wasm/examples/housing.js"), app.path("housing.js"));
  copyFileSync(inCheckout("tests/installs/housing.py"), app.path("housing.py"));
  return app;
}

/** The first line ends in the variance of the prices, and the last in the loss. */
function assertFits(printed) {
  const figures = printed.match(/\S+$/gm).map(Number);
  assert.ok(figures.at(-1) < figures[0] / 4, printed);
}

export async function assertNpmPackageWorks(t, app) {
  assertFits(app.run("node", "housing.js", "node_modules/sampan/python/sampan/data"));
  assertFits(app.run("npx", "--no", "sampan", "run", "housing.py"));
  app.run("npx", "--no", "sampan", "site", "www");
  const notebook = await NotebookPage.open({ url: await app.host(t, "www") });
  t.after(() => notebook.close());
  const { value } = await notebook.python("import paddle\npaddle.ones([2]).numpy()");
  assert.equal(value, "array([1., 1.], dtype=float32)");
}

export function assertPipInstalls(app, source) {
  app.run(process.env.SAMPAN_PYTHON, "-m", "venv", "venv");
  app.run("venv/bin/python", "-m", "pip", "install", source);
  assertFits(app.run("venv/bin/python", "housing.py"));
  assertFits(app.run("venv/bin/python", "-m", "sampan", "housing.py"));
}
