// The parts that are Python programs, which print their own tables.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const RANKINGS = ["ops", "models", "spellings"];

/** Gives the part's figures. If it fails, so does this process, once the other parts have run. */
export function runRanking(part, python, threads, only) {
  const program = fileURLToPath(new URL(`python/${part}.py`, import.meta.url));
  const folder = mkdtempSync(join(tmpdir(), "sampan-bench-"));
  const json = join(folder, "figures.json");
  const env = { ...process.env, OMP_NUM_THREADS: `${threads}`, SAMPAN_THREADS: `${threads}` };
  try {
    console.log();
    const args = [program, "--json", json, ...(only ? [`--only=${only}`] : [])];
    const { error, status } = spawnSync(python, args, { env, stdio: "inherit" });
    if (error) throw error;
    if (status !== 0) process.exitCode = 1;
    return existsSync(json) ? JSON.parse(readFileSync(json, "utf8")) : undefined;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
