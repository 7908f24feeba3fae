import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { which } from "../../scripts/programs.js";
import { inCheckout } from "../apps/app.js";
import { assertNpmPackageWorks, assertPipInstalls, outside } from "./installed.js";

const { SAMPAN_TARBALL, SAMPAN_WHEEL } = process.env;

test("the tarball works with nothing but Node, and runs no script", async (t) => {
  const app = outside(t);
  app.env.PATH = app.path("bin");
  mkdirSync(app.env.PATH);
  for (const name of ["node", "npm", "npx", "sh"])
    symlinkSync(which(name), app.path(`bin/${name}`));
  app.install();
  const lock = readFileSync(app.path("package-lock.json"), "utf8");
  assert.match(lock, /node_modules\/sampan/);
  assert.doesNotMatch(lock, /hasInstallScript/);
  await assertNpmPackageWorks(t, app);
});

test("publint and arethetypeswrong find nothing in it", (t) => {
  const app = outside(t);
  const tool = (name, ...args) => app.run(inCheckout(`node_modules/.bin/${name}`), ...args);
  assert.match(tool("publint", "run", SAMPAN_TARBALL, "--strict"), /All good/);
  // The package is an ES module, as its top-level `await` requires.
  tool("attw", SAMPAN_TARBALL, "--profile", "esm-only");
});

test("the wheel trains the housing network", (t) => assertPipInstalls(outside(t), SAMPAN_WHEEL));
