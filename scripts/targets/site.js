import { once } from "../once.js";
import { run } from "../programs.js";
import { say } from "../progress.js";
import { npmTool } from "../tools/packages.js";
import { library } from "./library.js";
import { wheels } from "./wheels.js";

/** The notebook in dist/site, with whatever wheels dist/wheels holds by now. */
export async function bundleSite() {
  await library();
  say("Bundling the notebook");
  await run([npmTool("vite"), "build", "--config=web/vite.config.ts", "--logLevel=warn"]);
}

/** The notebook with its wheels. */
export const site = once(async () => {
  await Promise.all([library(), wheels()]);
  await bundleSite();
});
