import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const parent = mkdtempSync(join(tmpdir(), "sampan-"));
process.on("exit", () => rmSync(parent, { recursive: true, force: true }));

/** A folder of these files, removed when the process ends. All are executable. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(parent, "scratch-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o755 });
  }
  return folder;
}
