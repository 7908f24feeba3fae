// Tensors that no scope holds. Each loop has a process of its own, whose peak memory is its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

const LIMIT_KB = 2 ** 20;

/** Runs `turn`, which must give `value`, and returns the process's peak of resident memory. */
function peakOf({ turns, pause, turn, value }) {
  const program = `
    import assert from "node:assert/strict";
    import * as sp from "sampan";
    const x = sp.ones([2 ** 20]);
    const weight = sp.nn.parameter(sp.ones([]));
    const held = [];
    for (let i = 0; i < ${turns}; i++) {
      assert.equal(${turn}, ${value});
      if (i % 100 === 0) held.push(sp.full([], i));
      await ${pause};
    }
    assert.ok(held.every((tensor, i) => tensor.item() === 100 * i));
    console.log(process.resourceUsage().maxRSS);`;
  const env = { ...process.env, SAMPAN_THREADS: "1" };
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program], { env }));
}

for (const pause of ["new Promise(setImmediate)", "null"]) {
  test(`5,000 turns of 4 MB with \`await ${pause}\` stay under 1 GB`, () => {
    const peak = peakOf({ turns: 5000, pause, turn: "x.add(1).sum().item()", value: 2 ** 21 });
    assert.ok(peak < LIMIT_KB, `${peak} KB`);
  });

  test(`so do turns where a small tensor holds a large graph, with \`await ${pause}\``, () => {
    const turn = "sp.scope(() => x.add(1).multiply(weight).sum()).item()";
    const peak = peakOf({ turns: 500, pause, turn, value: 2 ** 21 });
    assert.ok(peak < LIMIT_KB, `${peak} KB`);
  });
}
