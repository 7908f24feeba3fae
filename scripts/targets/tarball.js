import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { once } from "../once.js";
import { root } from "../paths.js";
import { run } from "../programs.js";

/** The npm package as `npm pack` makes it, which builds the site first. */
export const tarball = once(async () => {
  const folder = join(root, "build/tarball");
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  await run(["npm", "pack", "--loglevel=warn", `--pack-destination=${folder}`]);
  const [name] = await readdir(folder);
  return join(folder, name);
});
