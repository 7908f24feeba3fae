import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { say } from "../progress.js";

/** Brings node_modules in line with the lock file. This module imports nothing from there. */
export async function installPackages() {
  if (hasPackages(root)) return;
  say("Installing npm packages");
  await run(["npm", "ci", "--include=dev", "--no-audit", "--no-fund"]);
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
