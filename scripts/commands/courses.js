import { join } from "node:path";
import { root } from "../paths.js";
import { run } from "../programs.js";
import { site } from "../targets/site.js";
import { chromium } from "../tools/browsers.js";

/** @param {string[]} args */
export default async function courses(args) {
  const env = { SAMPAN_CHROMIUM: await chromium() };
  await site();
  // Paths in the arguments start where the user typed them.
  const cwd = process.env.INIT_CWD ?? root;
  await run([process.execPath, join(root, "tests/courses/run.js"), ...args], { env, cwd });
}
