import assert from "node:assert/strict";
import { test } from "node:test";
import { success, workspace } from "./workspace.js";

test("sampan can be imported anywhere, in the chosen dialect", (t) => {
  const here = workspace(t, {
    "package.json": '{ "type": "commonjs" }',
    "lib/total.mjs": 'import { ones } from "sampan"; export const total = ones([2]).sum();',
    "main.js": `import * as sp from "sampan";
import { load } from "sampan/load";
import { total } from "./lib/total.mjs";
console.log(total.item(), total.shape.length, (await load()).ones === sp.ones);`,
  });
  assert.deepEqual(here.sampan(["run", "main.js"]), success("2 0 true\n"));
  assert.deepEqual(here.sampan(["run", "--paddle=2", "main.js"]), success("2 1 true\n"));
});

test("a program sees its arguments, folder, environment and input", (t) => {
  const here = workspace(t, {
    "near.txt": "near",
    "main.mjs": `import { readFileSync as read } from "node:fs";
console.log(process.argv.slice(1).join(), process.env.WORD, \`\${read("near.txt")} \${read(0)}\`);`,
  });
  const result = here.sampan(["run", "main.mjs", "--help"], { env: { WORD: "w" }, input: "in" });
  assert.deepEqual(result, success(`${here.path("main.mjs")},--help w near in\n`));
});

test("long output is complete, also before process.exit", (t) => {
  const here = workspace(t, { "a.js": 'process.stdout.write("x".repeat(5e6)); process.exit(7);' });
  assert.deepEqual(here.sampan(["run", "a.js"]), {
    status: 7,
    stdout: "x".repeat(5e6),
    stderr: "",
  });
});

test("an uncaught error exits 1, and names the user's line", (t) => {
  const here = workspace(t, {
    "a.js": 'import * as sp from "sampan";\nsp.ones([2, 3]).matmul(sp.ones([4, 5]));',
  });
  const { status, stdout, stderr } = here.sampan(["run", "a.js"]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /matmul: inner sizes must agree, got \[2, 3\] and \[4, 5\].*a\.js:2:/s);
});

test("Ctrl-C ends a loop", async (t) => {
  const here = workspace(t, { "a.js": 'console.log("busy"); while (true) {}' });
  assert.equal((await here.interrupt("a.js")).signal, "SIGINT");
});
