import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

const DIST = new URL("../../dist/wasm/src/", import.meta.url);

/** Runs `body` in a new Node that has `load`. It must end by itself. */
function inNode(body, env = {}) {
  const source = `import("${DIST}load.js").then(async ({ load }) => { ${body} })`;
  const options = { encoding: "utf8", timeout: 120_000, env: { ...process.env, ...env } };
  const { status, stdout, stderr } = spawnSync(process.execPath, ["-e", source], options);
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

const refusal = (call) => `try { await ${call} } catch (error) { console.log(error.message) }`;

test("threads compute, and neither keep Node alive nor leave a global behind", () => {
  const printed = inNode(`const sp = await load({ threads: 3 });
    const x = sp.ones([300, 300]);
    console.log(sp.getNumThreads(), x.matmul(x).sum().item(), typeof Worker);`);
  assert.equal(printed, "3 27000000 undefined");
});

test("threads reach memory that has just grown", () => {
  const printed = inNode(`const sp = await load({ threads: 3 });
    const kept = [];
    for (let n = 1; n <= 60; n++) kept.push(sp.full([n, 100_000], n).clone().add(1));
    console.log(kept.every((x, i) => x.min().item() === i + 2 && x.data().at(-1) === i + 2));`);
  assert.equal(printed, "true");
});

test("the count may go down and back up, but not above what was loaded", () => {
  const printed = inNode(`const sp = await load({ threads: 2 });
    sp.setNumThreads(1); sp.setNumThreads(2);
    ${refusal("sp.setNumThreads(3)")}
    console.log(sp.getNumThreads(), sp.ones([1 << 20]).sum().item());`);
  assert.equal(printed, "set_num_threads: 3 threads cannot be started here\n2 1048576");
});

test("SAMPAN_THREADS sets the count, and a bad count is refused", () => {
  const count = "console.log((await load()).getNumThreads())";
  assert.equal(inNode(count, { SAMPAN_THREADS: "4" }), "4");
  assert.equal(inNode(count, { SAMPAN_THREADS: "1" }), "1");
  assert.match(inNode(refusal("load()"), { SAMPAN_THREADS: "many" }), /SAMPAN_THREADS must be/);
  assert.match(inNode(refusal("load({ threads: 0 })")), /threads must be a number from 1 to 256/);
  assert.match(
    inNode(`await load({ threads: 1 }); ${refusal("load({ threads: 2 })")}`),
    /already loaded, so its threads cannot become 2/,
  );
});

test("a url names the folder of all the variants, or core.wasm alone", () => {
  const threadsFrom = (options) =>
    inNode(`console.log((await load(${JSON.stringify(options)})).getNumThreads())`);
  assert.equal(threadsFrom({ url: `${DIST}generated/`, threads: 2 }), "2");
  assert.equal(threadsFrom({ url: `${DIST}generated/core.wasm` }), "1");
  const both = `load({ url: "${DIST}generated/core.wasm", threads: 2 })`;
  assert.match(inNode(refusal(both)), /must be that of a folder/);
});
