// scripts/gpu-check, over a tree whose test program is a mock.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "./scratch.js";

const program = `#!/bin/sh
echo "ran $SAMPAN_RECORDS"
[ "$GTEST_SHARD_INDEX" = 1 ] && sleep 60
[ "$SAMPAN_RECORDS" != conv ] || kill -SEGV $$
`;

const check = (...args) => spawnSync("scripts/gpu-check", args, { encoding: "utf8" });

test("packed binaries run elsewhere, and on past a hang and a crash", () => {
  const there = scratch();
  const here = scratch({
    "site/sampan/__init__.py": "set_device = print",
    "site/sampan/__main__.py": "",
    "tests/cuda/sampan_gpu_tests": program,
    "native/examples/housing": "",
    "native/examples/digits": "",
  });
  assert.equal(check("pack", "--tree", here).status, 0);
  const options = ["--binaries", join(here, "binaries.tar.xz"), "--tree", there];
  const log = (name) => readFileSync(join(there, "logs", `${name}.log`), "utf8");

  assert.equal(check("kernels", "--seconds=5", ...options).status, 1);
  assert.match(log("kernels"), /shard 1: ran unary\n.*shard 1: sampan_gpu_tests was stopped/s);

  assert.equal(check("training", "records", ...options).status, 1);
  assert.match(log("records"), /conv: ran conv\n.*conv: .*status -11\n.*window: ran window\n/s);
  assert.match(log("summary"), /^training .*FAILED: housing, digits\nrecords .*FAILED: conv\n$/);
});
