import { join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";

/** One classic script, which every browser takes for a service worker, with no shared chunk. */
async function bundleServiceWorker(): Promise<string> {
  const entry = join(import.meta.dirname, "../src/offline/service-worker.ts");
  const [{ output }] = (await build({
    configFile: false,
    logLevel: "warn",
    build: { write: false, target: "es2022", lib: { entry, formats: ["iife"], name: "offline" } },
  })) as Rolldown.RolldownOutput[];
  return output[0].code;
}

/** The files that `sampan site` fills in. */
export const hostingFiles: Plugin = {
  name: "hosting-files",
  async generateBundle() {
    const emit = (fileName: string, source: string) =>
      this.emitFile({ type: "asset", fileName, source });
    emit("notebooks.json", JSON.stringify({ notebooks: [], files: [] }));
    emit("sampan-offline.js", await bundleServiceWorker());
  },
};
