import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdir, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { mock, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "./scratch.js";

process.env.SAMPAN_CACHE = scratch();
const { cached, cacheFolder } = await import("../../scripts/cache.js");

test("a recipe is installed once, and another recipe elsewhere", async () => {
  const install = mock.fn(async () => {});
  const first = await cached("tool", "1.0", install);
  assert.equal(await cached("tool", "1.0", install), first);
  assert.equal(install.mock.callCount(), 1);
  assert.notEqual(await cached("tool", "2.0", install), first);
  assert.ok(first.startsWith(process.env.SAMPAN_CACHE));
});

test("two who ask at the same time share one install", async () => {
  const install = mock.fn(() => sleep(100));
  await Promise.all([cached("shared", 1, install), cached("shared", 1, install)]);
  assert.equal(install.mock.callCount(), 1);
});

test("an install that failed starts again from an empty folder", async () => {
  const failing = async (folder) => {
    await writeFile(join(folder, "half"), "");
    throw new Error("disk full");
  };
  await assert.rejects(cached("failed", 1, failing), /disk full/);
  const folder = await cached("failed", 1, (folder) => writeFile(join(folder, "whole"), ""));
  assert.deepEqual((await readdir(folder)).sort(), [".installed", "whole"]);
});

test("an install that was killed starts again once its lock expires", async () => {
  const program = `
    import { cached } from "${new URL("../../scripts/cache.js", import.meta.url)}";
    await cached("killed", 1, async () => process.kill(process.pid, "SIGKILL"));`;
  const { signal } = spawnSync(process.execPath, ["--input-type=module", "--eval", program]);
  assert.equal(signal, "SIGKILL");

  const minuteAgo = new Date(Date.now() - 60_000);
  await utimes(`${cacheFolder("killed", 1)}.lock`, minuteAgo, minuteAgo);
  const install = mock.fn(async () => {});
  await cached("killed", 1, install);
  assert.equal(install.mock.callCount(), 1);
});
