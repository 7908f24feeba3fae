// The packages of Debian and its kin, which can be unpacked without root.

import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../failure.js";
import { capture, which } from "../programs.js";

/**
 * Unpacks packages into a folder, with those that they need and the system lacks.
 * The system's own packages and lists stay as they are.
 * @param {string[]} packages
 * @param {string} folder
 * @param {string[]} [options] for apt-get
 */
export async function unpack(packages, folder, options = []) {
  const state = join(folder, "apt");
  const [lists, archives] = [join(state, "lists"), join(state, "archives")];
  for (const each of [lists, archives]) await mkdir(join(each, "partial"), { recursive: true });
  await install(packages, [
    ...options,
    "--download-only",
    "--option=Debug::NoLocking=true",
    `--option=Dir::State::Lists=${lists}`,
    `--option=Dir::Cache=${state}`,
    `--option=Dir::Cache::Archives=${archives}`,
  ]);
  for (const file of await readdir(archives)) {
    if (file.endsWith(".deb")) await capture(["dpkg-deb", "-x", join(archives, file), folder]);
  }
  await rm(state, { recursive: true });
}

/**
 * Installs packages into the system, which takes root unless `options` say otherwise.
 * @param {string[]} packages
 * @param {string[]} [options]
 */
export async function install(packages, options = []) {
  if (!which("apt-get")) throw new Failure("There is no apt-get.");
  /** @param {string[]} args */
  const apt = (...args) =>
    capture(["apt-get", "--quiet", "--yes", ...options, ...args], {
      env: { DEBIAN_FRONTEND: "noninteractive" },
    });
  // One dead source fails the update, while the others may have all that is needed.
  await apt("update").catch(() => {});
  await apt("install", "--no-install-recommends", "--no-remove", ...packages);
}
