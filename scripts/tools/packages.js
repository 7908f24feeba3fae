import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.js";
import { root } from "../paths.js";
import { say } from "../progress.js";

/** Brings node_modules in line with the lock file. This module imports nothing from there. */
export function installPackages() {
  if (hasPackages(root)) return;
  say("Installing npm packages");
  const options = ["--include=dev", "--no-audit", "--no-fund"];
  const { status, error } = spawnSync("npm", ["ci", ...options], { cwd: root, stdio: "inherit" });
  if (status !== 0)
    throw new Failure(error ? `Cannot run npm: ${error.message}` : "npm ci failed.");
}

/**
 * npm writes its record of node_modules last, so an interrupted install has none.
 * @param {string} project
 */
export function hasPackages(project) {
  const record = join(project, "node_modules/.package-lock.json");
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(project, "package-lock.json"))).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
}

/** @param {string} name */
export const npmTool = (name) => join(root, "node_modules/.bin", name);

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, "utf8")).packages;
}
