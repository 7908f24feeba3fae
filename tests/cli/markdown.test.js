// Notebooks in Markdown, as both `sampan site` and the page read them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readMarkdown } from "../../dist/web/src/formats/markdown/notebook.js";

/** In these texts, an apostrophe stands for a backtick. */
const ticked = (text) => text.replaceAll("'", "`");
const read = (text, setting) => readMarkdown(ticked(text), setting);

function assertCells(text, expected, setting) {
  const tidy = (source) => source.replace(/\n{3,}/g, "\n\n").replace(/(> *\n)+/g, ">\n");
  assert.deepEqual(
    read(text, setting).cells.map(({ cell_type, source }) => [cell_type, tidy(source)]),
    expected.map(([type, source]) => [type, ticked(source)]),
  );
}

test("Jupytext: fences are cells, but not in a region, a list or another language", () => {
  const text = `---
jupyter:
  kernelspec: {name: python3}
  sampan: {dialect: 2}
---

# Title


Second cell
'''bash
ls
'''

'''python tags=["parameters"]
a = 1

b = 2
'''
<!-- #region -->
'''python
shown()


'''
<!-- #endregion -->
<!-- #raw -->
as it is
<!-- #endraw -->
- item
  '''python
  shown()
  '''
`.replaceAll("\n", "\r\n");
  assertCells(text, [
    ["markdown", "# Title"],
    ["markdown", "Second cell\n'''bash\nls\n'''"],
    ["code", "a = 1\n\nb = 2"],
    ["markdown", "'''python\nshown()\n\n'''"],
    ["raw", "as it is"],
    ["markdown", "- item\n  '''python\n  shown()\n  '''"],
  ]);
  const { cells, metadata } = read(text);
  assert.deepEqual(cells[2].metadata, { tags: ["parameters"] });
  assert.deepEqual(metadata, { kernelspec: { name: "python3" }, sampan: { dialect: 2 } });
});

test("rules are no front matter, and a fence that is never closed loses nothing", () => {
  assertCells("---\nA line\n---\n'''python\nx = 1", [
    ["markdown", "---\nA line\n---"],
    ["code", "x = 1"],
  ]);
});

test("MyST: only code-cell runs, also from within another directive", () => {
  const text = `---
title: Limits
---
% a comment
'''python
shown()
'''
+++ {"tags": []}
Next
'''{code-cell} ipython3
:tags: [hide-input]

%time 1
'''
::::{exercise} Sum
Add them.
'''{code-cell}
---
tags: [a]
---
1 + 2
'''
::::`;
  assertCells(text, [
    ["markdown", "# Limits\n\n'''python\nshown()\n'''"],
    ["markdown", "Next"],
    ["code", "%time 1"],
    ["markdown", "> **Exercise**\n>\n> Sum\n> Add them."],
    ["code", "1 + 2"],
  ]);
  const tags = read(text).cells.flatMap(({ metadata }) => metadata?.tags ?? []);
  assert.deepEqual(tags, ["hide-input", "a"]);
});

test("MyST: directives and roles become plain Markdown", () => {
  for (const [text, expected] of [
    ["See {eq}'e'.\n'''{math}\n:label: e\nx = 1\n'''", "See (1).\n\n$$\nx = 1 \\qquad (1)\n$$"],
    [
      "'''{figure} ../a.png\n:name: f\n:width: 200px\nA *cat*\n'''\n{numref}'f', {numref}'No. %s <f>'",
      '<img src="../a.png" alt="A *cat*" width="200">\n\n**Fig. 1** A *cat*\n\nFig. 1, No. 1',
    ],
    [":::{admonition} Mind\nThe {math}'x^2'\n:::", "> **Mind**\n>\n> The $x^2$"],
    [
      "'''{note}\n:class: dropdown\nAnswer\n'''",
      "<details><summary>Note</summary>\n\nAnswer\n\n</details>",
    ],
    ["'''{list-table}\n* - a\n  - b\n* - 1\n  - 2\n'''", "| a | b |\n| --- | --- |\n| 1 | 2 |"],
    [
      "(top)=\n# Top\n{ref}'top' [](top) {func}'~a.b' {cite}'k' ''{ref}'top' ''",
      "# Top\n[Top](#Top) [Top](#Top) 'b' (k) ''{ref}'top' ''",
    ],
  ]) {
    assertCells(text, [["markdown", expected]]);
  }
});

test("MyST: an address that begins with a slash starts at the book's folder", () => {
  const setting = {
    path: "book/1/a.md",
    pages: [{ path: "book/b.md", title: "B" }],
    root: "book/",
  };
  const expected = '[B](../b.md)\n\n<img src="../_static/a.png" alt="">';
  assertCells("{doc}'/b'\n'''{image} /_static/a.png\n'''", [["markdown", expected]], setting);
});

test("d2lbook: only Paddle's tab is kept", () => {
  const cell = (code) => `'''{.python .input  n=1}\n${code}\n'''\n`;
  const tab = (name) => `:begin_tab:'${name}'\nFor ${name}\n:end_tab:\n`;
  const tabs = ["#@tab all\n1", "2", "#@tab pytorch\n3", "#@tab pytorch, paddle\n#@save\n4"];
  assertCells(tabs.map(cell).join("") + tab("mxnet") + tab("mxnet,paddle"), [
    ["code", "1"],
    ["code", "#@save\n4"],
    ["markdown", "For mxnet,paddle"],
  ]);
  assertCells(cell("1"), [["code", "1"]]);
});

test("d2lbook: labels, references, slide marks and tables of contents leave no litter", () => {
  const labels = [{ name: "sec_b", text: "回归", isHeading: true }];
  const setting = {
    path: "一/a.md",
    pages: [{ path: "2/b.md", title: "第二页", labels }],
    root: "",
  };
  const text = `# 标题
:label:'sec_a'

[**见 :numref:'sec_b'**](~~幻灯片~~)和 :numref:'fig_x'、 :eqref:'eq_y' :cite:'He.Zhang.Ren.ea.2016'
[**粗体**](http://a.example) 'f(**a)' (**好**)

![猫](../img/x.svg)
:width:'300px'
:label:'fig_x'

$$y$$
:eqlabel:'eq_y'

'''toc
:maxdepth: 2

../2/b
'''`;
  const expected = `# 标题

见 [回归](../2/b.md)和 图1、 (1) (He et al., 2016)
[**粗体**](http://a.example) 'f(**a)' 好

<img src="../img/x.svg" alt="猫" width="300">

**图1** 猫

$$y \\qquad (1)$$

- [第二页](../2/b.md)`;
  assertCells(text, [["markdown", expected]], setting);
});
