import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { cacheRoot } from "./paths.js";
import { say, since } from "./progress.js";

/**
 * The folder that `install` has filled, calling it only if no earlier call ran to its end.
 * Environments record their own path and cannot be renamed into place, so a stamp written last
 * marks a folder as whole.
 * @param {string} name
 * @param {unknown} recipe all that the contents depend on: another recipe gets another folder
 * @param {(folder: string) => Promise<unknown>} install
 */
export async function cached(name, recipe, install) {
  const folder = cacheFolder(name, recipe);
  const stamp = join(folder, ".installed");
  if (existsSync(stamp)) return folder;

  await mkdir(cacheRoot, { recursive: true });
  const release = await lock(name, folder);
  try {
    if (existsSync(stamp)) return folder;
    const start = performance.now();
    say(`Installing ${name} in ${folder}`);
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder);
    await install(folder);
    await writeFile(stamp, "");
    say(`Installed ${name} in ${since(start)}`);
    return folder;
  } finally {
    await release();
  }
}

/**
 * @param {string} name
 * @param {unknown} recipe
 */
export function cacheFolder(name, recipe) {
  const digest = createHash("sha256").update(JSON.stringify(recipe)).digest("hex");
  return join(cacheRoot, `${name}-${digest.slice(0, 8)}`);
}

/**
 * The holder keeps touching the lock, so one left by a killed process expires.
 * @param {string} name
 * @param {string} folder
 */
async function lock(name, folder) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await lockfile.lock(folder, { realpath: false, stale: 30_000 });
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "ELOCKED") throw error;
      if (attempt === 0) say(`Waiting for another process that is installing ${name}`);
      await sleep(500);
    }
  }
}
