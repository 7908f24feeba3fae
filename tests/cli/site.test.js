import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { test } from "node:test";
import { workspace } from "./workspace.js";

const PUBLISH = ["site", "www", "--notebooks", "class"];

const notebook = (...texts) =>
  JSON.stringify({ cells: texts.map((source) => ({ cell_type: "markdown", source })) }, null, 1);
const listing = (here) => JSON.parse(here.read("www/notebooks.json"));
const paths = (entries) => entries.map(({ path }) => path);
const version = (here) =>
  /name="sampan-version" content="(\w+)"/.exec(here.read("www/index.html"))[1];

function succeed(here, args) {
  const { status, stdout, stderr } = here.sampan(args);
  assert.deepEqual([status, stderr], [0, ""]);
  return stdout;
}

function refusal(here, args) {
  const { status, stdout, stderr } = here.sampan(args);
  assert.deepEqual([status, stdout], [2, ""]);
  return stderr;
}

test("the site joins what a folder already holds, and can be written twice", (t) => {
  const here = workspace(t, { "www/CNAME": "mine", "www/assets/logo.svg": "mine too" });
  succeed(here, ["site", "www"]);
  const first = version(here);
  succeed(here, ["site", "www"]);
  assert.equal(version(here), first);
  assert.deepEqual(["www/CNAME", "www/assets/logo.svg"].map(here.read), ["mine", "mine too"]);
  assert.match(here.read("www/index.html"), /src="\.\/assets\//);
  const { numpy } = JSON.parse(here.read("www/wheels/index.json"));
  assert.ok(readdirSync(here.path("www/wheels")).includes(numpy.file_name));
});

test("no file of the site has a name that GitHub Pages would hide", (t) => {
  const here = workspace(t);
  succeed(here, ["site", "."]);
  const names = readdirSync(here.path(), { recursive: true });
  assert.ok(names.includes("index.html"));
  assert.deepEqual(
    names.filter((name) => /(^|\/)[._]/.test(name)),
    [],
  );
});

test("nothing is written when a file is in the way", (t) => {
  for (const name of ["index.html", "assets", "sampan-site.json"]) {
    const here = workspace(t, { [`www/${name}`]: "mine" });
    const stderr = refusal(here, ["site", "www"]);
    assert.ok(stderr.endsWith(`:\n  www/${name}\n`), stderr);
    assert.deepEqual(readdirSync(here.path("www")), [name]);
    assert.equal(here.read(`www/${name}`), "mine");
  }
  assert.ok(refusal(workspace(t, { www: "mine" }), ["site", "www/course"]).endsWith(":\n  www\n"));
});

test("a teacher's folder is published as it is really saved", (t) => {
  const published = {
    "10 末课.IPYNB": `\uFEFF${notebook(["Last\r\n", "====\r\n"]).replaceAll("\n", "\r\n")}`,
    "2 张量 #1 100%.ipynb": notebook("```\n# code\n```", "# <center>**张量** `x`</center>"),
    "a/work.ipynb": notebook("# Homework"),
    "b/work.ipynb": notebook("## [Homework](x.html) ##"),
    "b/房价.csv": Buffer.from([0xb7, 0xbf, 13, 10]),
    "Demo.PY": "\uFEFFprint(1)\r\n",
    "plain.ipynb": notebook("No heading"),
    "_private.py": "",
    "tools/__init__.py": "",
    "tools/plots.py": "",
  };
  const litter = [".ipynb_checkpoints/a.ipynb", "__MACOSX/a.py", ".env", "b/~$marks.xlsx"];
  const files = [...Object.entries(published), ...litter.map((name) => [name, "litter"])];
  const here = workspace(t, Object.fromEntries(files.map(([name, x]) => [`class/${name}`, x])));
  assert.match(succeed(here, PUBLISH), /with 6 of your notebooks/);
  assert.deepEqual(listing(here).notebooks, [
    { path: "2 张量 #1 100%.ipynb", title: "张量 x" },
    { path: "10 末课.IPYNB", title: "Last" },
    { path: "a/work.ipynb", title: "Homework (a/work.ipynb)" },
    { path: "b/work.ipynb", title: "Homework (b/work.ipynb)" },
    { path: "Demo.PY", title: "Demo.PY" },
    { path: "plain.ipynb", title: "plain.ipynb" },
  ]);
  assert.deepEqual(
    Object.fromEntries(listing(here).files.map(({ path, size }) => [path, size])),
    Object.fromEntries(Object.entries(published).map(([name, x]) => [name, Buffer.byteLength(x)])),
  );
  for (const [name, contents] of Object.entries(published)) {
    assert.deepEqual(readFileSync(here.path(`www/notebooks/${name}`)), Buffer.from(contents));
  }
  for (const name of litter) assert.ok(!existsSync(here.path(`www/notebooks/${name}`)), name);
});

test("a module that a notebook imports is published, but not offered as a notebook", (t) => {
  const source = ["import os, aid as a  # lesson\n", "from lib.plots import draw"];
  const here = workspace(t, {
    "class/aid.py": "",
    "class/lesson.py": "from paddle import work",
    "class/lib/plots.py": "",
    "class/other/aid.py": "",
    "class/week.ipynb": JSON.stringify({ cells: [{ cell_type: "code", source }] }),
    "class/work.py": "import work",
  });
  // A lesson that imports its own name means a package of that name.
  assert.match(here.sampan(PUBLISH).stderr, /^sampan: the site lacks work, which/);
  const { notebooks, files } = listing(here);
  assert.deepEqual(paths(notebooks), ["lesson.py", "other/aid.py", "week.ipynb", "work.py"]);
  assert.deepEqual(paths(files), [
    "aid.py",
    "lesson.py",
    "lib/plots.py",
    "other/aid.py",
    "week.ipynb",
    "work.py",
  ]);
});

test("every notebook that the page could not open is named, and nothing is written", (t) => {
  const here = workspace(t, {
    "class/cut.ipynb": notebook("# Cut").slice(0, -5),
    "class/gbk.py": Buffer.from([0x23, 0xd5, 0xc5]),
    "class/good.ipynb": notebook("# Good"),
    "class/new.ipynb": '{"cells": [], "nbformat": 5}',
    "class/old.ipynb": '{"worksheets": [], "nbformat": 3}',
  });
  const [, ...lines] = refusal(here, PUBLISH).trimEnd().split("\n  ");
  assert.match(lines[0], /^cut\.ipynb: it is not JSON/);
  assert.deepEqual(lines.slice(1), [
    "gbk.py: it is not saved as UTF-8",
    "new.ipynb: it is not a notebook in Jupyter's format 4",
    "old.ipynb: it is not a notebook in Jupyter's format 4",
  ]);
  assert.ok(!existsSync(here.path("www")));
});

test("a folder that cannot be published is refused with the reason", (t) => {
  const here = workspace(t, { "a.py": "", "data/a.csv": "", "big/a.py": "", "big/a.bin": "" });
  truncateSync(here.path("big/a.bin"), 50 * 2 ** 20 + 1);
  for (const [folder, reason] of [
    ["missing", "missing: there is no such folder"],
    ["a.py", "a.py: it is not a folder"],
    ["data", "data: it holds no notebook (.ipynb, .md or .py)"],
    ["big", "big/a.bin: it is larger than 50 MB"],
    [".", ".: the site's folder, www, is inside it"],
  ]) {
    const stderr = refusal(here, ["site", "www", "--notebooks", folder]);
    assert.equal(stderr, `sampan: cannot publish ${reason}\n`);
  }
  assert.match(refusal(here, ["site", "www", "--notebooks"]), /site needs one folder/);
  assert.ok(!existsSync(here.path("www")));
});

test("a link publishes nothing from outside the folder", (t) => {
  const here = workspace(t, { "class/a.py": "", "class/a.csv": "1", "marks.csv": "secret" });
  const links = { "b.csv": "a.csv", "marks.csv": "../marks.csv", loop: ".", dead: "nowhere" };
  for (const [name, target] of Object.entries(links))
    symlinkSync(target, here.path(`class/${name}`));
  const { status, stderr } = here.sampan(PUBLISH);
  assert.equal(status, 0);
  assert.deepEqual(readdirSync(here.path("www/notebooks")), ["a.csv", "a.py", "b.csv"]);
  assert.deepEqual(stderr.match(/(?<=left out class\/)[\w.]+/g), ["dead", "loop", "marks.csv"]);
});

test("a rerun updates and removes its own files, and leaves the user's", (t) => {
  const here = workspace(t, { "class/a.py": "1", "class/old/b.py": "2", "class/c/d.csv": "3" });
  succeed(here, PUBLISH);
  const first = version(here);
  writeFileSync(here.path("www/notebooks/mine.txt"), "mine");
  writeFileSync(here.path("class/a.py"), "changed");
  for (const name of ["old", "c"]) rmSync(here.path(`class/${name}`), { recursive: true });
  writeFileSync(here.path("class/c"), "a file where a folder was");
  succeed(here, PUBLISH);
  assert.notEqual(version(here), first);
  assert.deepEqual(readdirSync(here.path("www/notebooks")), ["a.py", "c", "mine.txt"]);
  assert.equal(here.read("www/notebooks/a.py"), "changed");
  assert.deepEqual(paths(listing(here).files), ["a.py", "c"]);
});

test("without --notebooks, a rerun keeps the published notebooks that are still there", (t) => {
  const here = workspace(t, { "class/a.py": "1", "class/b.py": "2" });
  succeed(here, PUBLISH);
  rmSync(here.path("www/notebooks/b.py"));
  succeed(here, ["site", "www"]);
  assert.deepEqual(paths(listing(here).notebooks), ["a.py"]);
});

test("the course's dialect lasts until its notebooks are published again", (t) => {
  const here = workspace(t, { "class/a.py": "1" });
  assert.match(refusal(here, ["site", "www", "--paddle", "2"]), /is for a site with --notebooks/);
  for (const [args, dialect] of [
    [[...PUBLISH, "--paddle", "2"], 2],
    [["site", "www"], 2],
    [PUBLISH, 3],
  ]) {
    succeed(here, args);
    assert.equal(listing(here).dialect, dialect);
  }
});

test("a file that was edited in the site is neither overwritten nor removed", (t) => {
  const here = workspace(t, { "class/a.py": "1", "class/b.py": "2" });
  succeed(here, PUBLISH);
  writeFileSync(here.path("www/notebooks/a.py"), "edited");
  succeed(here, ["site", "www"]);
  assert.ok(refusal(here, PUBLISH).endsWith(":\n  www/notebooks/a.py\n"));
  rmSync(here.path("class/a.py"));
  succeed(here, PUBLISH);
  assert.equal(here.read("www/notebooks/a.py"), "edited");
  assert.deepEqual(paths(listing(here).notebooks), ["b.py"]);
});

test("a notebook that was in the site before its first run stays the user's", (t) => {
  const here = workspace(t, { "class/a.py": "1", "class/b.py": "2" });
  cpSync(here.path("class"), here.path("www/notebooks"), { recursive: true });
  assert.match(refusal(here, ["site", "www", "--notebooks", "www/notebooks"]), /keeps its copies/);
  succeed(here, PUBLISH);
  rmSync(here.path("class/a.py"));
  succeed(here, PUBLISH);
  assert.equal(here.read("www/notebooks/a.py"), "1");
});

test("a record that names other files does not get them removed", (t) => {
  const here = workspace(t, { "www/CNAME": "mine", "beside.txt": "mine" });
  const hash = createHash("sha256").update("mine").digest("hex");
  const sha256 = { CNAME: hash, "../beside.txt": hash, "assets/../CNAME": hash };
  writeFileSync(here.path("www/sampan-site.json"), JSON.stringify({ sha256 }));
  succeed(here, ["site", "www"]);
  assert.deepEqual(["www/CNAME", "beside.txt"].map(here.read), ["mine", "mine"]);
});
