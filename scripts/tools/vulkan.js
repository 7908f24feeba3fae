import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { condaPrefix } from "./conda.js";

/**
 * The variables with which Dawn finds Mesa's software adapter.
 * @returns {Promise<NodeJS.ProcessEnv>}
 */
export async function softwareAdapter() {
  const prefix = await condaPrefix("lavapipe", ["mesa-lavapipe=26", "libvulkan-loader"]);
  const drivers = join(prefix, "share/vulkan/icd.d");
  const [driver] = await readdir(drivers);
  return { LD_LIBRARY_PATH: join(prefix, "lib"), VK_DRIVER_FILES: join(drivers, driver) };
}
