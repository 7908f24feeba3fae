import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../cli/sampan.js", import.meta.url));
/** Only so that a hang ends. No test depends on how long anything takes. */
const TIME_LIMIT = { timeout: 180_000, killSignal: "SIGKILL" };

/** A folder outside the checkout that holds `files`, for as long as the test `t` runs. */
export function workspace(t, files = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "sampan 张量 ")));
  t.after(() => rmSync(cwd, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), contents);
  }
  return {
    path: (name = "") => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), "utf8"),

    sampan(args, { env, ...options } = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
        cwd,
        env: { ...process.env, ...env },
        encoding: "utf8",
        maxBuffer: 2 ** 26,
        ...TIME_LIMIT,
        ...options,
      });
      return { status, stdout, stderr };
    },

    /** Runs the file, and presses Ctrl-C as soon as it prints. */
    async interrupt(file) {
      const child = spawn(process.execPath, [CLI, "run", file], { cwd, ...TIME_LIMIT });
      const output = { stdout: "", stderr: "" };
      for (const name of Object.keys(output)) {
        child[name].setEncoding("utf8").on("data", (text) => {
          output[name] += text;
        });
      }
      child.stdout.once("data", () => child.kill("SIGINT"));
      const [status, signal] = await once(child, "close");
      return { status, signal, ...output };
    },
  };
}

export const success = (stdout) => ({ status: 0, stdout, stderr: "" });
