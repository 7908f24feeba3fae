import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import open from "open";
import { Failure, report } from "../failure.js";
import { root } from "../paths.js";
import { say } from "../progress.js";
import { serve } from "../serve.js";
import { firstLibrary, library } from "../targets/library.js";
import { bundleSite } from "../targets/site.js";
import { wheels } from "../targets/wheels.js";

/** @param {string[]} args */
export default async function start(args) {
  const port = parsePort(args);
  const isFirst = !existsSync(join(root, "wasm/src/generated/core-fma-threads.wasm"));
  await (isFirst ? firstLibrary() : library());
  await bundleSite(...(isFirst ? ["--mode=plain"] : []));
  const { url } = await serve(join(root, "dist"), port);
  console.log(`\nThe notebook is at ${url}\n`);
  if (hasDesktop()) open(url).catch(() => say("No browser opened: visit the address above."));

  if (isFirst) {
    await library();
    // A page that is open still needs the files of the first bundle.
    await bundleSite("--emptyOutDir=false");
    say("The faster modules are ready, for the next time that the page loads");
  }
  await wheels().then(
    () => say("NumPy, pandas, Matplotlib and Pillow are ready"),
    (error) => {
      report(error);
      say("The notebook goes on without the packages that are not ready");
    },
  );
}

/** @param {string[]} args */
function parsePort(args) {
  try {
    const { port } = parseArgs({ args, options: { port: { type: "string" } } }).values;
    // The browser keeps saved notebooks by origin, so the default is fixed.
    if (port === undefined) return 8470;
    if (/^\d+$/.test(port) && Number(port) < 2 ** 16) return Number(port);
  } catch {}
  throw new Failure("Usage: npm start [-- --port N], with N from 0 to 65535.");
}

function hasDesktop() {
  const { CI, SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (CI || SSH_CONNECTION || !process.stdout.isTTY) return false;
  return process.platform === "darwin" || Boolean(DISPLAY || WAYLAND_DISPLAY);
}
