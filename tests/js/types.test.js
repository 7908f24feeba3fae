import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as sp from "sampan";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));

test("the claims in types/ hold under tsc --strict", () => {
  const tsc = path("../../node_modules/.bin/tsc");
  const { status, stdout } = spawnSync(tsc, ["-p", path("types")], { encoding: "utf8" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});

test("what is declared as an Int64Tensor is int64", () => {
  const x = sp.toTensor([1, 2]);
  const results = [
    ...["argmax", "argmin", "argsort", "countNonzero", "multinomial", "nonzero", "numel"].map(
      (name) => x[name](),
    ),
    ...[x.cummax(), x.cummin(), x.kthvalue(1), x.mode(), x.topk(1)].map(([, places]) => places),
    ...[x.bucketize(x), sp.searchsorted(x, x), sp.randint({ high: 2 }), sp.randperm(2)],
    ...[sp.trilIndices(2, 2), sp.triuIndices(2)],
  ];
  assert.deepEqual([...new Set(results.map(({ dtype }) => dtype))], ["int64"]);
});
