import assert from "node:assert/strict";
import { test } from "node:test";
import { success, workspace } from "./workspace.js";

const runPython = (t, source, options) =>
  workspace(t, { "main.py": source }).sampan(["run", "main.py"], options);

test("paddle is Sampan, module for module", (t) => {
  const source = `
import paddle.nn.functional as F
from paddle.io import DataLoader
import paddle, sampan, sampan.nn.functional
print(paddle is sampan, F is sampan.nn.functional, DataLoader is sampan.io.DataLoader)
print(F.__spec__.name)
try:
    import paddle.nothing
except ModuleNotFoundError as error:
    print(error)
`;
  assert.deepEqual(
    runPython(t, source),
    success(
      "True True True\nsampan.nn.functional\nSampan has no paddle.nothing. docs/compatibility.md lists what Sampan has and what it lacks.\n",
    ),
  );
});

test("--paddle 2 gives a full reduction one axis", (t) => {
  const here = workspace(t, { "a.py": "import paddle\nprint(list(paddle.ones([2]).sum().shape))" });
  assert.deepEqual(here.sampan(["run", "a.py"]), success("[]\n"));
  assert.deepEqual(here.sampan(["run", "--paddle", "2", "a.py"]), success("[1]\n"));
});

test("a program sees its arguments, folders, environment and input", (t) => {
  const data = workspace(t, { "table.txt": "far" });
  const here = workspace(t, {
    "near.txt": "near",
    "src/sibling.py": "WORD = 'sibling'",
    "src/main.py": `
import atexit, os, sys, sibling
print(__name__, sys.argv, __file__, os.getcwd())
print(sibling.WORD, open("near.txt").read(), open(os.environ["SAMPAN_DATA"] + "/table.txt").read())
print(input(), repr(sys.stdin.read()))
never_closed = open("out.txt", "w")
never_closed.write("written")
atexit.register(print, "bye", end="")
`,
  });
  const result = here.sampan(["run", "src/main.py", "--paddle", "--", "-h", "a b"], {
    env: { SAMPAN_DATA: data.path(), PYTHONHOME: data.path() },
    input: "一\n二",
  });
  const argv = "['src/main.py', '--paddle', '--', '-h', 'a b']";
  const first = `__main__ ${argv} ${here.path("src/main.py")} ${here.path()}`;
  assert.deepEqual(result, success(`${first}\nsibling near far\n一 '二'\nbye`));
  assert.equal(here.read("out.txt"), "written");
});

test("long output is complete, also before sys.exit", (t) => {
  const result = runPython(t, "import sys\nprint('张' * 1_000_000, end='')\nsys.exit(7)");
  assert.deepEqual(result, { status: 7, stdout: "张".repeat(1_000_000), stderr: "" });
});

test("sys.exit with a message prints it and exits 1", (t) => {
  const result = runPython(t, "raise SystemExit('no data')");
  assert.deepEqual(result, { status: 1, stdout: "", stderr: "no data\n" });
});

test("an uncaught error exits 1, and shows the user's frames alone", (t) => {
  const source = `import paddle
def multiply():
    return paddle.ones([2, 3]) @ paddle.ones([4, 5])
print("before")
multiply()`;
  const { status, stdout, stderr } = runPython(t, source);
  assert.deepEqual([status, stdout], [1, "before\n"]);
  assert.deepEqual(stderr.match(/[^/]*", line \d+/g), ['main.py", line 5', 'main.py", line 3']);
  assert.match(stderr, /ValueError: matmul: inner sizes must agree, got \[2, 3\] and \[4, 5\]\n$/);
  assert.match(runPython(t, source, { env: { SAMPAN_TRACEBACK: "full" } }).stderr, /_runner/);
});

test("source is decoded as CPython decodes it", (t) => {
  assert.deepEqual(runPython(t, '\uFEFFprint(repr("""张\r\n"""))\r\n'), success("'张\\n'\n"));
  const latin = Buffer.from("print('é')", "latin1");
  const declared = Buffer.concat([Buffer.from("# coding: latin-1\n"), latin]);
  assert.deepEqual(runPython(t, declared), success("é\n"));
  const undeclared = runPython(t, latin);
  assert.equal(undeclared.status, 1);
  assert.match(undeclared.stderr, /SyntaxError/);
});

test("NumPy loads from inside a call", (t) => {
  const source = `import sys, paddle
print("numpy" in sys.modules, repr(paddle.to_tensor([1.0, 2.0]).numpy()))`;
  assert.deepEqual(runPython(t, source), success("False array([1., 2.], dtype=float32)\n"));
});

test("Ctrl-C raises KeyboardInterrupt", async (t) => {
  const here = workspace(t, {
    "a.py": "try:\n    print('busy')\n    while True: pass\nfinally:\n    print('tidied')",
  });
  const { status, stdout, stderr } = await here.interrupt("a.py");
  assert.deepEqual([status, stdout], [130, "busy\ntidied\n"]);
  assert.match(stderr, /KeyboardInterrupt\n$/);
});

test("Ctrl-C ends a program that waits for input", async (t) => {
  // Not input("?"), which drops any exception that is raised while it flushes its prompt.
  const here = workspace(t, { "a.py": "import sys\nprint('?')\nsys.stdin.readline()" });
  const { status, signal } = await here.interrupt("a.py");
  assert.ok(signal === "SIGINT" || status === 130, `status ${status}, signal ${signal}`);
});

test("a Jupyter notebook's code cells run in order, up to the first error", (t) => {
  const code = (source) => ({ cell_type: "code", source });
  const cells = [
    { cell_type: "markdown", source: "# Title" },
    code(["x = 2\n", "x"]),
    code("print(x * 3)"),
    code("pass\n1 / 0"),
    code("print('unreached')"),
  ];
  const here = workspace(t, { "a.ipynb": JSON.stringify({ cells }) });
  const { status, stdout, stderr } = here.sampan(["run", "a.ipynb"]);
  assert.deepEqual([status, stdout], [1, "6\n"]);
  assert.match(stderr, /"a.ipynb, cell 4", line 2, in <module>\n {4}1 \/ 0/);
});

test("a broken notebook, or one in another language, is refused", (t) => {
  const here = workspace(t, {
    "broken.ipynb": "{",
    "r.ipynb": JSON.stringify({ cells: [], metadata: { kernelspec: { language: "R" } } }),
  });
  for (const [file, reason] of [
    ["broken.ipynb", /not a Jupyter notebook/],
    ["r.ipynb", /language is R/],
  ]) {
    const { status, stderr } = here.sampan(["run", file]);
    assert.equal(status, 2);
    assert.match(stderr, reason);
  }
});

const notebookOf = (sources, metadata) =>
  JSON.stringify({ cells: sources.map((source) => ({ cell_type: "code", source })), metadata });

test("a notebook saved from the page runs with its dialect, builtins and pasted code", (t) => {
  const sources = [
    "%matplotlib inline\n!pip install paddlepaddle\nimport paddle",
    ">>> x = paddle.ones([2])\n>>> x.sum().shape\n[1]\n>>> 'a'\n'a'",
    "for i in progress(range(2), 'steps'):\n    plot('loss', i, x.sum())\n    print(i)",
    "show_images(paddle.ones([2, 4, 4]), [7, 9])\ndraw_pad(print)\nshow_graph(x)",
  ];
  const here = workspace(t, { "a.ipynb": notebookOf(sources, { sampan: { dialect: 2 } }) });
  const { status, stdout, stderr } = here.sampan(["run", "a.ipynb"]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^\[1\]\n'a'\n0\n1\n<2 images: 7, 9>\n<a pad.*>\nTensor\(shape=\[2\]/);
  assert.match(
    stderr,
    /^paddlepaddle was not installed.*\na\.ipynb, cell 2: took lines 3, 5 for pasted output.*\n$/,
  );
});

test("a notebook finds the housing table where the page has it", (t) => {
  const source =
    "import os\nprint(len(open(os.environ['SAMPAN_DATA'] + '/housing.data').readlines()))";
  const here = workspace(t, { "a.ipynb": notebookOf([source]) });
  const { stdout, stderr } = here.sampan(["run", "a.ipynb"], { env: { SAMPAN_DATA: undefined } });
  assert.equal(stdout, "506\n", stderr);
});

test("a notebook's JavaScript cell and its curly quotes get errors that explain", (t) => {
  const here = workspace(t, {
    "js.ipynb": notebookOf(["pass", "%%javascript\nconsole.log(1);"]),
    "blog.ipynb": notebookOf(["pass\nprint(“a”)"]),
  });
  for (const [file, reason] of [
    ["js.ipynb", /cell 2", line 1\n[\s\S]*this is a JavaScript cell/],
    ["blog.ipynb", /cell 1", line 2\n[\s\S]*U\+201C\): use "/],
  ]) {
    const { status, stderr } = here.sampan(["run", file]);
    assert.equal(status, 1);
    assert.match(stderr, reason);
  }
});

test("a notebook may await, and use IPython, tqdm and shell commands", (t) => {
  const sources = [
    "import asyncio\nawait asyncio.sleep(0.01, 6)",
    "from IPython.display import Markdown\ndisplay(Markdown(f'*{_}*'))",
    "from tqdm import trange\nfor i in trange(2, bar_format='{n}'): pass",
    "!mkdir made && ls\nraise SystemExit(3)",
  ];
  const here = workspace(t, { "a.ipynb": notebookOf(sources) });
  const { status, stdout, stderr } = here.sampan(["run", "a.ipynb"]);
  assert.deepEqual([status, stdout, stderr], [3, "*6*\na.ipynb\nmade\n", "\r0\r2\n"]);
});
