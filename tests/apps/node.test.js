import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, inCheckout } from "./app.js";

const TSC = inCheckout("node_modules/.bin/tsc");
const TYPED = "[[[2,4]],[1,2],2,1,2,[3]]\n0\n";

const [app, typed] = [new App("bundled"), new App("typed")];
before(() => {
  for (const each of [app, typed]) each.install();
  app.env.SAMPAN_THREADS = "2";
  const body = 'import * as sp from "sampan"; import { train } from "./train.js";';
  app.write("train-here.js", `${body} console.log(train(sp));`);
  app.write(
    "train-there.js",
    'import { Worker } from "node:worker_threads"; new Worker("./train-here.js");',
  );
  app.write(
    "required.cjs",
    `require("sampan/load").load().then((sp) => console.log(require("./train.js").train(sp)));`,
  );
});
after(() => {
  for (const each of [app, typed]) each.remove();
});

for (const [name, node] of [
  ["Node 20", process.env.SAMPAN_OLDEST_NODE],
  ["the current Node", process.env.SAMPAN_CURRENT_NODE],
]) {
  test(`${name} trains, also in a thread and from CommonJS, and then exits`, () => {
    for (const file of ["train-here.js", "train-there.js", "required.cjs"]) {
      assert.match(app.run(node, file), /^2\.000x \+ 1\.000 with \S+ on 2\n$/, file);
    }
  });

  test(`${name} runs a strict TypeScript project, with its \`using\` compiled`, () => {
    typed.run(TSC);
    assert.equal(typed.run(node, "main.js"), TYPED);
  });
}

test("the current Node runs `using` itself, and Python through the command", () => {
  const node = process.env.SAMPAN_CURRENT_NODE;
  assert.equal(typed.run(node, "main.ts"), TYPED);
  app.write("sum.py", "import paddle\nprint(paddle.ones([3]).sum().item())");
  assert.equal(app.run(node, "node_modules/.bin/sampan", "run", "sum.py"), "3.0\n");
});

test("the types also resolve as a bundler does it", () => {
  const options = ["--module", "preserve", "--moduleResolution", "bundler", "--noEmit"];
  assert.equal(typed.run(TSC, ...options), "");
});
