import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { mock, test } from "node:test";
import { runAll, select } from "../../scripts/checklist.js";
import { Failure } from "../../scripts/failure.js";
import { root } from "../../scripts/paths.js";
import { hasPackages } from "../../scripts/tools/packages.js";
import { scratch } from "./scratch.js";

function main(args, env, project = root) {
  return spawnSync(process.execPath, [join(project, "scripts/main.js"), ...args], {
    env: { ...process.env, SAMPAN_CACHE: scratch(), ...env },
    encoding: "utf8",
  });
}

for (const [args, env, message] of [
  [["start", "--port", "many"], {}, /^Usage: npm start/],
  [["start", "--port", "65536"], {}, /^Usage: npm start/],
  [["start", "--prot", "1"], {}, /^Usage: npm start/],
  [["test", "cor"], {}, /^No "cor": choose from .*core-native/],
  [["format", "nowhere"], {}, /^No source file at nowhere/],
  [["test", "browser"], { SAMPAN_CHROMIUM: "nothing" }, /SAMPAN_CHROMIUM is nothing/],
  [["test", "core-native"], { PATH: scratch(), CXX: "" }, /C\+\+20 compiler.*\n.* (--)?install/],
  [["lint", "ruff"], { PATH: scratch() }, /Python 3\.10.*\n.* install/],
]) {
  test(`${args.join(" ")} fails with ${message}`, () => {
    const { status, stderr } = main(args, env);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^ +at /m);
  });
}

test("without node_modules, the entry gets as far as npm ci", () => {
  const project = scratch({ "package.json": '{ "type": "module" }' });
  cpSync(join(root, "scripts"), join(project, "scripts"), { recursive: true });
  const PATH = scratch({ npm: '#!/bin/sh\necho "$@"; exit 1' });
  assert.match(main(["start"], { PATH }, project).stdout, /^ci /);
});

test("node_modules counts as installed only if it matches the lock file", () => {
  const lock = (version) => JSON.stringify({ packages: { "node_modules/a": { version } } });
  const project = (installed) =>
    scratch({ "package-lock.json": lock("2"), "node_modules/.package-lock.json": lock(installed) });
  assert.equal(hasPackages(project("2")), true);
  assert.equal(hasPackages(project("1")), false);
});

test("a name selects its family", () => {
  const tasks = { "core-native": 1, "core-wasm": 2, js: 3, json: 4 };
  assert.deepEqual(select(tasks, ["core", "js"]), { "core-native": 1, "core-wasm": 2, js: 3 });
  assert.deepEqual(select(tasks, ["no-core"], { heavy: 5 }), { js: 3, json: 4 });
});

test("a failing task fails the run, and the later ones still run", async (t) => {
  t.mock.method(console, "error", () => {});
  const later = mock.fn(async () => {});
  const first = () => Promise.reject(new Failure("broken"));
  await assert.rejects(runAll({ first, later }), /Failed: first\.$/);
  assert.equal(later.mock.callCount(), 1);
});
