import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { NotebookPage, printed, resultOf } from "./notebook.js";
import { RECURSIONS } from "./recursions.js";

let notebook;
before(async () => {
  notebook = await NotebookPage.open();
});
after(() => notebook.close());

test("state carries over, and the last expression shows unless a semicolon follows", async () => {
  assert.equal((await notebook.python("x = 20")).value, undefined);
  assert.equal((await notebook.python("x += 1\n(x * 2, __name__)")).value, "(42, '__main__')");
  assert.equal((await notebook.python("x;")).value, undefined);
});

test("printed text stays text, in order, with stderr marked", async () => {
  const result = await notebook.python(
    'import sys\nprint("<b>张量</b>")\nprint("careful", file=sys.stderr)\nprint("1%\\r99%", end="")',
  );
  assert.equal(result.printed, "<b>张量</b>\ncareful\n99%");
  assert.equal(result.stderr, "careful\n");
});

test("a progress bar redraws its line, however its pieces are sent", async () => {
  const { printed } = await notebook.python(String.raw`
for before, after in (("\b\b\r", ""), ("", "\r")):
    for step in range(3):
        print(f"{before}step {step}", end=after, flush=True)
    print()`);
  assert.equal(printed, "step 2\nstep 2\n");
});

test("a traceback quotes a function from an earlier cell", async () => {
  const { count } = await notebook.python("def invert(x):\n    return 1 / x");
  const { error, failedLine } = await notebook.python("y = 0\ninvert(y)");
  assert.ok(error.includes(`File "Cell ${count}", line 2, in invert\n    return 1 / x`), error);
  assert.doesNotMatch(error, /_runner/);
  assert.equal(failedLine, "invert(y)");
});

test("a syntax error marks its line, and nothing in the cell runs", async () => {
  const result = await notebook.python("print('early')\nif True print(1)\npass");
  assert.match(result.error, /^ {2}File "Cell \[\d+\]", line 2\n.*SyntaxError/s);
  assert.equal(result.failedLine, "if True print(1)");
  assert.equal(result.printed, undefined);
});

test("exit and endless recursion end the cell and not the kernel", async () => {
  await notebook.python("kept = 1");
  assert.match((await notebook.python("import sys\nsys.exit(3)")).error, /SystemExit: 3$/);
  assert.match((await notebook.python("def f(): f()\nf()")).error, /RecursionError/);
  assert.match((await notebook.python("exit()")).error, /SystemExit$/);
  assert.equal((await notebook.python("print(kept)")).printed, "1\n");
});

test("plot refuses what it cannot draw", async () => {
  const { error } = await notebook.python("plot('a', float('nan'), 1)");
  assert.match(error, /ValueError: plot: x must be finite/);
  const many = await notebook.python("for i in range(7): plot(str(i), 0, float('inf'))");
  assert.match(many.error, /at most 6 curves/);
  assert.deepEqual(notebook.pageErrors, []);
});

test("Stop interrupts a loop, a sleep and a finalizer, and keeps the variables", async () => {
  await notebook.python("kept = 7");
  const inFinalizer = `class Slow:
    def __del__(self):
        print("busy")
        while True: pass
Slow()
while True: pass`;
  for (const source of [
    "print('busy', end='')\nwhile True: pass",
    "import time\nprint('busy')\ntime.sleep(1e6)",
    inFinalizer,
  ]) {
    const cell = await notebook.start("Python", source);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /KeyboardInterrupt$/);
  }
  assert.equal((await notebook.python("kept")).value, "7");
});

test("the end of a flood of prints shows while the cell goes on", async () => {
  const cell = await notebook.start(
    "Python",
    "for i in range(100_000): print(i)\nwhile True: pass",
  );
  await printed(cell, "99998\n99999");
  await notebook.press("Stop");
  const result = await resultOf(cell);
  assert.equal(result.clipped, true);
  assert.equal(result.printed.split("\n").length, 1001);
});

test("Stop ends a loop that swallows it, and lets a handler finish its work", async () => {
  const swallowing = `print("busy")
while True:
    try:
        while True:
            try: time.sleep(1)
            except: pass
    except BaseException:
        time.sleep(0.1)`;
  const saving = `try:
    print("busy")
    while True: pass
except KeyboardInterrupt:
    for _ in range(15): time.sleep(0.1)
    kept = 8`;
  for (const [source, error] of [
    [swallowing, "KeyboardInterrupt"],
    [saving, undefined],
  ]) {
    const cell = await notebook.start("Python", source);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.equal((await resultOf(cell)).error?.split("\n").at(-1), error);
  }
  assert.equal((await notebook.python("kept")).value, "8");
});

test("Stop during NumPy's first load leaves NumPy whole", async () => {
  const cell = await notebook.start("Python", "print('busy')\nimport numpy\nwhile True: pass");
  await printed(cell, "busy");
  await notebook.press("Stop");
  assert.match((await resultOf(cell)).error, /KeyboardInterrupt$/);
  const { value } = await notebook.python("import numpy\nint(numpy.arange(4).sum()), kept");
  assert.equal(value, "(6, 8)");
});

test("Stop waits for a library that runs generated code as it loads", async () => {
  const cell = await notebook.start(
    "Python",
    `import pathlib, site
wait = "import time\\nend = time.time() + 2\\nwhile time.time() < end: pass"
library = f"print('busy')\\nexec({wait!r})\\nis_whole = True"
pathlib.Path(site.getsitepackages()[0], "slow.py").write_text(library)
import importlib; importlib.invalidate_caches()
import slow
while True: pass`,
  );
  await printed(cell, "busy");
  await notebook.press("Stop");
  assert.match((await resultOf(cell)).error, /KeyboardInterrupt$/);
  assert.equal((await notebook.python("import sys\nsys.modules['slow'].is_whole")).value, "True");
});

test("Stop is a KeyboardInterrupt also while data passes to the core", async () => {
  const loop =
    "import numpy, paddle\nx = numpy.ones(1)\nprint('busy')\nwhile True: paddle.to_tensor(x)";
  for (let round = 0; round < 10; round++) {
    const cell = await notebook.start("Python", loop);
    await printed(cell, "busy");
    await notebook.press("Stop");
    assert.match((await resultOf(cell)).error, /KeyboardInterrupt$/);
  }
});

test("a task of asyncio shows as running, and Stop ends it", async () => {
  await notebook.python("import asyncio\ntask = asyncio.ensure_future(asyncio.sleep(1e6))");
  await notebook.status("Running in the background");
  await notebook.press("Stop");
  await notebook.status("Ready");
  assert.equal((await notebook.python("task.cancelled()")).value, "True");
});

test("recursion through C is an error, and not a crash", async () => {
  for (const source of RECURSIONS) {
    assert.match((await notebook.python(source)).error, /RecursionError/, source);
  }
  const deep = "def count(n): return n and 1 + count(n - 1)\ncount(900), fib(200) > 0, kept";
  assert.equal((await notebook.python(deep)).value, "(900, True, 8)");
});

test("a cell that will not stop is restarted only when the reader agrees", async () => {
  const cell = await notebook.start(
    "Python",
    "import itertools\nlost = 1\nprint('busy')\nall(itertools.repeat(1))",
  );
  await printed(cell, "busy");
  await notebook.press("Stop");
  await notebook.notice("has not stopped yet");
  await notebook.status("Stopping");
  await notebook.press("Restart now");
  assert.equal((await resultOf(cell)).error, "Ended by a restart.");
  assert.match(await notebook.notice(), /variables are gone/);
  assert.match((await notebook.python("lost")).error, /NameError/);
});

test("a crashed interpreter is replaced", async () => {
  await notebook.python("import os\nos.abort()");
  assert.match(await notebook.notice(), /crashed and restarted/);
  assert.equal((await notebook.python("1 + 1")).value, "2");
});
