import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const FOLDER = join(import.meta.dirname, "../../python/sampan/data");

const DATA_FILES: string[] = readdirSync(FOLDER).map((name) => `data/${name}`);

/** Python fetches these on first use, so that the digits do not slow the start. */
export const dataFiles: Plugin = {
  name: "data-files",
  generateBundle() {
    for (const fileName of DATA_FILES) {
      const source = readFileSync(join(FOLDER, "..", fileName));
      this.emitFile({ type: "asset", fileName, source });
    }
  },
};
