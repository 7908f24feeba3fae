import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, printed, resultOf } from "./notebook.js";

let notebook;
before(async () => {
  notebook = await NotebookPage.open();
});
after(() => notebook.close());

async function evaluate(source) {
  const { value, error } = await notebook.javascript(source);
  assert.equal(error, undefined);
  return value;
}

test("every kind of declaration carries over, and can be run again", async () => {
  const declarations = `const early = twice(1)
let { a, b: [c, ...d], e = 5 } = await Promise.resolve({ a: 1, b: [2, 3] }), unset
var v = (4); class Box { n = 6 }
function twice(x) { return 2 * x }async function* g() {}`;
  await evaluate(declarations);
  await evaluate("unset = 1");
  await evaluate(declarations);
  assert.equal(
    await evaluate("JSON.stringify([early, a, c, d, e, unset, v, new Box(), twice(4), g.name])"),
    `'[2,1,2,[3],5,null,4,{"n":6},8,"g"]'`,
  );
});

test("a function sees the variables and functions of later cells", async () => {
  await evaluate("function inner() { return 0 }\nfunction outer() { return inner() + later }");
  assert.equal(await evaluate("const later = 2\nfunction inner() { return 1 }\nouter()"), "3");
});

test("declaring one of the worker's own names does the kernel no harm", async () => {
  await evaluate("const name = 1, location = 2, performance = 3, postMessage = 4, code = 5");
  assert.equal(await evaluate("console.log(1); name + location + performance + code"), "11");
  assert.equal((await notebook.python("import time\ntime.monotonic() > 0")).value, "True");
});

test("sampan can be imported in each way", async () => {
  const source = `import * as all from "sampan";
import {
  setDialect as choose,
} from "sampan";
[all === sp, choose === sp.setDialect, (await import("sampan")) === sp]`;
  assert.equal(await evaluate(source), "[ true, true, true ]");
  const { error } = await notebook.javascript('import { nothing } from "sampan"');
  assert.match(error, /^SyntaxError: "sampan" does not export nothing/);
});

test("loops keep their meaning", async () => {
  const source = `let sum = 0
rows: for (const i of [1, 2, 3]) for (let j = 0; ; j++) if (j === i) continue rows; else sum += 1
do sum *= 2; while (sum < 20)
for (const k in [0]);
[sum]`;
  assert.equal(await evaluate(source), "[ 24 ]");
});

test("functions and awaits keep their meaning", async () => {
  const source = `const pair = async (a) => ({ a, b: await(0, a + 1) }), curried = x=>y=>x * y
class Base { constructor() {} get n() { return 2 } }
class Derived extends Base { constructor() { super() } async *all() { yield await await this.n } }
let seen; for await (seen of new Derived().all());
[await pair(1), curried(2)(3), seen, pair.name]`;
  assert.equal(await evaluate(source), "[ { a: 1, b: 2 }, 6, 2, 'pair' ]");
});

test("an error points into the earlier cell that raised it", async () => {
  const earlier = await notebook.javascript("// earlier\nfunction fail() {\n  null.x;\n}");
  const { error, failedLine, count } = await notebook.javascript("await 0;\nfail();\n1");
  assert.deepEqual(error.split("\n").slice(1), [
    `  Cell ${earlier.count}, line 3, in fail`,
    "    null.x;",
    `  Cell ${count}, line 2`,
    "    fail();",
  ]);
  assert.equal(failedLine, "fail();");
});

test("syntax errors, exports and thrown values are explained", async () => {
  assert.equal((await notebook.javascript("1;\nconst = 2;\n3")).failedLine, "const = 2;");
  assert.match((await notebook.javascript("export const q = 1")).error, /needs no export/);
  assert.equal((await notebook.javascript("throw { n: 1 }")).error, "Uncaught { n: 1 }");
});

test("an error in a timer is shown, and the variables stay", async () => {
  const cell = await notebook.start("JavaScript", "const stays = 1; setTimeout(() => missing)");
  await printed(cell, "ReferenceError: missing is not defined");
  assert.equal(await evaluate("stays"), "1");
});

test("readText reads what Python wrote, and names a missing file", async () => {
  await notebook.python("with open('note.txt', 'w') as f: f.write('张量')");
  assert.equal(await evaluate("readText('note.txt')"), "'张量'");
  assert.match((await notebook.javascript("readText('none')")).error, /there is no file none/);
  await notebook.python("open('gbk.txt', 'wb').write(bytes([0xd5, 0xc5, 0xc1, 0xbf]))");
  assert.match((await notebook.javascript("readText('gbk.txt')")).error, /not text in UTF-8/);
});

test("a curve that explodes or vanishes is still drawn", async () => {
  for (const [points, latest] of [
    ["[1, 1e38], [2, NaN], [3, 1e-300]", "1e-300"],
    ["[1e17, -1e38], [1e17 + 16, 2.5e38]", "2.5e38"],
  ]) {
    const source = `for (const [x, y] of [${points}]) plot("loss", x, y)`;
    const cell = await notebook.start("JavaScript", source);
    await cell.locator(".u-legend").getByText(latest, { exact: true }).waitFor();
  }
  assert.deepEqual(notebook.pageErrors, []);
});

test("Stop interrupts a loop, however much it prints or plots, and keeps the variables", async () => {
  await evaluate("let turns = 0");
  for (const body of ["", "console.log('busy'); console.error(turns++)", "plot('y', turns++, 1)"]) {
    const cell = await notebook.start("JavaScript", `console.log("busy"); while (true) {${body}}`);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /^Interrupt: the cell was stopped/);
  }
  assert.equal(await evaluate("turns > 0"), "true");
});

test("Stop interrupts callbacks, awaits and loops that catch it", async () => {
  await evaluate("const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms))");
  for (const source of [
    "const many = Array(1e5).fill(0); many.forEach(() => many.forEach((x) => x))",
    "await sleep(1e9)",
    "await new Promise(() => {})",
    "while (true) try { await sleep(1e9) } catch { await sleep(1e9).catch(() => {}) }",
  ]) {
    const cell = await notebook.start("JavaScript", `console.log("busy"); ${source}`);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /^Interrupt/, source);
  }
  assert.equal(await evaluate("turns > 0"), "true");
});

test("what a cell leaves running shows as running, and Stop ends it", async () => {
  for (const source of [
    "setInterval(() => turns++, 1)",
    "(async () => { for (;;) { turns++; await sleep(1) } })()",
    "(async () => { for (;;) { turns++; await null } })()",
    "(function again() { turns++; setTimeout(again) })()",
  ]) {
    await notebook.start("JavaScript", source);
    await notebook.status("Running");
    await notebook.press("Stop");
    await notebook.status("Ready");
    assert.equal(await evaluate("const then = turns; await sleep(50); turns - then"), "0", source);
  }
  await evaluate("setTimeout(() => {}, 300)");
  await notebook.status("Ready");
  assert.deepEqual(notebook.pageErrors, []);
});
