// Which of a course's files are pages, in which chapters, and what they import.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importedModules, listNotebooks } from "../../dist/cli/src/site-listing.js";

const course = (files) =>
  new Map(Object.entries(files).map(([path, text]) => [`notebooks/${path}`, Buffer.from(text)]));
const fence = (info, ...lines) => `\n\`\`\`${[info, ...lines].join("\n")}\n\`\`\`\n`;
const titles = (entries) =>
  entries.map(({ title, children }) => (children ? { [title]: titles(children) } : title));
const outline = (files) => titles(listNotebooks(course(files), 3).contents);

test("without a table of contents, folders are chapters, and an index's list gives their order", () => {
  const files = {
    "a/1.md": "# One",
    "a/2 b.md": "# Two",
    "a/README.md": "# Basics\nSee [one](1.md).\n1. [Two](2%20b.html)",
    "b/deep/x.py": "",
    "c/y.md": "# Y",
    "data/README.md": "# Columns",
    "gbk.md": Buffer.from([0x23, 0x20, 0xd5, 0xc5]),
    "LICENSE.md": "# MIT",
    "README.md": "# Welcome\n- [Start here](c/)",
  };
  assert.deepEqual(outline(files), [
    "Welcome",
    { c: ["Y"] },
    { Basics: ["Two", "One"] },
    { b: [{ deep: ["b/deep/x.py"] }] },
  ]);
});

test("d2lbook's toc orders pages, and leaves out the Markdown that it does not name", () => {
  const files = {
    "a/index.md": `# Last${fence("toc", ":maxdepth: 2", "", "y", "x")}`,
    "a/more.py": "",
    "a/x.md": "# X",
    "a/x_origin.md": "# Draft",
    "a/y.md": "# Y",
    "b/index.md": "# First",
    "index.md": `Book\n====\n${fence("toc", "b/index", "a/index", "missing", "index")}`,
    "README.md": "# Repository",
  };
  assert.deepEqual(outline(files), ["Book", "First", { Last: ["Y", "X", "a/more.py"] }]);
  const paths = listNotebooks(course(files), 3).notebooks.map(({ path }) => path);
  assert.deepEqual(paths, [
    "index.md",
    "b/index.md",
    "a/index.md",
    "a/y.md",
    "a/x.md",
    "a/more.py",
  ]);
});

test("Jupyter Book's and MyST's tables give captions, titles and sections", () => {
  const pages = { "a.md": "# A", "b/1.md": "# B1", "b/2.md": "# B2", "intro.md": "# Intro" };
  const expected = ["Intro", { Part: ["B1", "B2", "Renamed"] }];
  for (const toc of [
    {
      "_toc.yml":
        "root: intro\nparts:\n- caption: Part\n  chapters:\n  - glob: b/*\n  - {file: a, title: Renamed}",
    },
    {
      "myst.yml":
        "project:\n  toc:\n  - file: intro.md\n  - title: Part\n    children:\n    - pattern: b/*.md\n    - {file: a.md, title: Renamed}",
    },
    {
      "index.md": `# Intro${fence("{toctree}", ":caption: Part", ":glob:", "b/*", "Renamed <a>")}`,
    },
  ]) {
    assert.deepEqual(outline({ ...pages, ...toc }), expected);
  }
  const sections = "root: intro\nchapters:\n- file: a\n  sections:\n  - file: b/2";
  assert.deepEqual(outline({ ...pages, "_toc.yml": sections }), ["Intro", { A: ["B2"] }]);
});

test("the modules that a course needs are those that it does not have", () => {
  const files = {
    "1/a.md": fence("python", "import os, yaml as y; import PIL.Image", "from book import torch"),
    "1/pandas.py": "import pandas\nimport aid",
    "book/__init__.py": "from . import torch",
    "book/sklearn.py": "def f():\r\n    from scipy.stats import norm",
    "book/torch.py": "import sklearn",
    "shared/aid.py": "",
  };
  const names = [...importedModules(course(files))].sort();
  assert.deepEqual(names, ["PIL", "os", "pandas", "scipy", "sklearn", "yaml"]);
});
