import { once } from "../once.js";
import { run } from "../programs.js";
import { say } from "../progress.js";
import { npmTool } from "../tools/packages.js";
import { library } from "./library.js";
import { wheels } from "./wheels.js";

/**
 * The notebook in dist/site, with whatever modules and wheels dist holds by now.
 * @param {string[]} options for Vite
 */
export async function bundleSite(...options) {
  say("Bundling the notebook");
  await run([
    npmTool("vite"),
    "build",
    "--config=web/vite.config.ts",
    "--logLevel=warn",
    ...options,
  ]);
}

/** The notebook with its wheels. */
export const site = once(async () => {
  await Promise.all([library(), wheels()]);
  await bundleSite();
});
