import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { lock } from "../../python/host/lock.js";
import { HTTP_OUTPUT, httpProgram } from "./http-program.js";
import { serveIndex, source, wheel } from "./index-server.js";
import { success, workspace } from "./workspace.js";

const notebook = (...sources) =>
  JSON.stringify({ cells: sources.map((source) => ({ cell_type: "code", source })) });

const withIndex = (here, index) => ({
  env: { PIP_INDEX_URL: index, SAMPAN_PYODIDE_CDN: "off", SAMPAN_CACHE: here.path("cache") },
});

/** It stands in for a package of Pyodide's lock file. */
const toolz = () => wheel("toolz", lock.packages.toolz.version);

const shapes = () => [
  wheel("shapes", "1.0", {
    requires: [
      "corners",
      "edges",
      "paddlepaddle>=2",
      "numpy==1.21.5",
      "missing; sys_platform == 'win32'",
      "colours; extra == 'paint'",
    ],
    code: "import corners\ntry: import toolz\nexcept ImportError: toolz = None",
  }),
  wheel("shapes", "2.0", { attributes: 'data-yanked=""' }),
  wheel("shapes", "3.0", { attributes: 'data-requires-python="&gt;=4"' }),
  wheel("shapes", "4.0b1"),
  wheel("corners", "1.0"),
  wheel("corners", "2.0"),
  wheel("edges", "1.0", { requires: ["corners<2"] }),
  wheel("colours", "1.0"),
];

test("a package of the lock file is fetched once", async (t) => {
  const program = `import sys\nimport toolz\nprint(toolz.version)\nimport scipy`;
  const here = workspace(t, { "main.py": program });
  const options = withIndex(here, await serveIndex(t, [toolz()]));
  const first = here.sampan(["run", "main.py"], options);
  assert.equal(first.stdout, `${lock.packages.toolz.version}\n`);
  assert.match(first.stderr, /^Downloading toolz/);
  assert.match(
    first.stderr,
    /ModuleNotFoundError: scipy could not .* is off.*`%pip install scipy`/,
  );
  const second = here.sampan(["run", "main.py"], options);
  assert.deepEqual(
    [second.stdout, second.stderr.includes("Downloading toolz")],
    [first.stdout, false],
  );
});

test("%pip install chooses versions as pip does, and says what it cannot have", async (t) => {
  const here = workspace(t, {
    "main.ipynb": notebook(
      "%pip install shapes[paint] torch",
      "import shapes, corners\nprint(shapes.version, corners.version, shapes.toolz)",
      "%pip install damaged\n%pip install compiled\n%pip install unheard\n%pip install -e .",
      "import damaged",
    ),
  });
  const others = [
    toolz(),
    wheel("damaged", "1.0", { isDamaged: true }),
    wheel("compiled", "1.0", { tag: "cp313-cp313-win_amd64" }),
    source("compiled", "1.0"),
  ];
  const options = withIndex(here, await serveIndex(t, [...shapes(), ...others]));
  const { stdout, stderr } = here.sampan(["run", "main.ipynb"], options);
  assert.match(stdout, /installed colours-1.0 corners-1.0 edges-1.0 numpy-.* shapes-1.0\n/);
  assert.match(stdout, /\n1.0 1.0 None\n$/);
  for (const said of [
    /torch was not installed: Sampan takes its place/,
    /WARNING: numpy==1.21.5 is wanted, but WebAssembly has only 2/,
    /ERROR: .*damaged.* does not have the SHA-256/,
    /ERROR: .* has no compiled in pure Python or for WebAssembly/,
    /ERROR: .*unheard.* 404/,
    /ERROR: .* no option -e/,
    /No module named 'damaged'\nHint: .*%pip install/,
  ]) {
    assert.match(stderr, said);
  }
});

test("%pip install builds a package that publishes only its source", async (t) => {
  const index = await serveIndex(t, [source("words", "0.4")]);
  const cells = [`%pip install -q -i ${index} words`, "import words\nprint(words.version)"];
  const here = workspace(t, { "main.ipynb": notebook(...cells) });
  const env = { SAMPAN_PYODIDE_CDN: "off" };
  assert.equal(here.sampan(["run", "main.ipynb"], { env }).stdout, "0.4\n");
});

test("requests and urllib work", async (t) => {
  const here = workspace(t, { "main.py": httpProgram(await serveIndex(t, shapes())) });
  assert.deepEqual(here.sampan(["run", "main.py"]), success(HTTP_OUTPUT));
});

test("a site holds what its notebooks import, and keeps --packages", async (t) => {
  const here = workspace(t, {
    "class/a.ipynb": notebook("import toolz.curried, scipy, sys, seaborn, edges"),
  });
  const options = withIndex(here, await serveIndex(t, [...shapes(), toolz()]));
  const site = (...words) => here.sampan(["site", "www", ...words], options);
  const names = () => readdirSync(here.path("www/wheels")).map((file) => file.split("-")[0]);

  const refused = site("--packages", "scipy");
  assert.match(refused.stderr, /nothing was written, since a package is missing/);
  assert.deepEqual([refused.status, existsSync(here.path("www"))], [2, false]);

  const { status, stderr } = site("--notebooks", "class", "--packages", "edges>=1,<2, colours");
  assert.equal(status, 0);
  assert.match(stderr, /left out scipy, which a notebook imports/);
  assert.match(stderr, /the site lacks seaborn, which/);
  const held = ["numpy", "pandas", "matplotlib", "pillow", "ipython", "requests", "tqdm", "toolz"];
  const asked = ["edges", "corners", "colours"];
  for (const name of [...held, ...asked]) assert.ok(names().includes(name), name);
  site();
  for (const name of [...held, ...asked]) assert.ok(names().includes(name), name);
  site("--packages", "");
  assert.deepEqual(
    names().filter((name) => asked.includes(name)),
    [],
  );
});
