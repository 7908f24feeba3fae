// The command behind `npm run courses`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { workspace } from "../cli/workspace.js";
import { ipynb } from "./host.js";

const RUN = fileURLToPath(new URL("../courses/run.js", import.meta.url));
const COURSE = {
  "class/1/long.ipynb": ipynb(
    "Long",
    "while True: pass\nloss, rate = 1, 2\nprint(unheard, end='')",
    "half = loss / 2",
    "half",
  ),
  "class/2/错.ipynb": ipynb("Broken", "1 / 0", "open('../a.txt').read()", "unheard"),
  "class/3/other.ipynb": ipynb("Other", "1 / 0"),
  "class/a.txt": "",
};

const courses = (here, ...args) =>
  spawnSync(process.execPath, [RUN, ...args], { cwd: here.path(), encoding: "utf8" });

test("each failing cell is listed, apart from what cutting a cell short has caused", (t) => {
  const here = workspace(t, COURSE);
  const options = ["--only", "^[12]/", "--seconds=3", "--screenshots", "shots"];
  const { status, stdout } = courses(here, "class", ...options);
  assert.deepEqual(stdout.trimEnd().split("\n\n").slice(1), [
    "Cut short:\n  1/long.ipynb, cell 1",
    `Lacking a name that a cut cell would have made:
  1/long.ipynb, cell 2: NameError: name 'loss' is not defined
  1/long.ipynb, cell 3: NameError: name 'half' is not defined`,
    `Failed:
  2/错.ipynb, cell 1: ZeroDivisionError: division by zero
  2/错.ipynb, cell 3: NameError: name 'unheard' is not defined`,
    "1 of 2 pages with code pass.",
  ]);
  assert.equal(status, 1);
  assert.ok(existsSync(here.path("shots/2/错.ipynb.png")));
});

test("a bad option is named, by this command or by `sampan site`", (t) => {
  const here = workspace(t, COURSE);
  for (const [args, reason] of [
    [["--only", "x"], /Name the folder first/],
    [["class", "--seconds", "soon"], /--seconds takes a number/],
    [["class", "--only"], /--only needs a value/],
    [["class", "--only", "nothing"], /No page's path matches/],
    [["class", "--paddle", "4"], /--paddle takes 2 or 3/],
  ]) {
    const { status, stderr } = courses(here, ...args);
    assert.match(stderr, reason);
    assert.equal(status, 2);
  }
});
