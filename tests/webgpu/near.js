import assert from "node:assert/strict";

/** Relative to each wanted number, or to `floor` where that is larger. */
export function assertNear(got, wanted, tolerance, floor = 0, label = (i) => `element ${i}`) {
  assert.equal(got.length, wanted.length);
  for (const [i, want] of wanted.entries()) {
    const isNear = Math.abs(got[i] - want) <= tolerance * Math.max(Math.abs(want), floor);
    if (!(Number.isFinite(want) ? isNear : Object.is(got[i], want))) {
      assert.fail(`${label(i)}: got ${got[i]}, want ${want}`);
    }
  }
}
