import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

/** Python fetches these on first use, so that the digits do not slow the start. */
export const dataFiles: Plugin = {
  name: "data-files",
  generateBundle() {
    const folder = join(import.meta.dirname, "../../python/sampan/data");
    for (const name of readdirSync(folder)) {
      const source = readFileSync(join(folder, name));
      this.emitFile({ type: "asset", fileName: `data/${name}`, source });
    }
  },
};
