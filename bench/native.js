// The native libraries, each in a Python process of its own.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const MODULES = { Sampan: "sampan", Paddle: "paddle", PyTorch: "torch" };

/** @returns {import("./measure.js").Entrant & { pid: number }} */
export function nativeEntrant(name, python, threads) {
  const count = String(threads);
  const env = { ...process.env, OMP_NUM_THREADS: count, SAMPAN_THREADS: count };
  const program = fileURLToPath(new URL("python/entrant.py", import.meta.url));
  const child = spawn(python, [program, MODULES[name]], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  // A process is stopped between its turns, since OpenMP's idle threads spin for long.
  const ask = (method) => async (argument) => {
    child.kill("SIGCONT");
    child.stdin.write(`${JSON.stringify([method, argument])}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error(`${name} has ended`);
    child.kill("SIGSTOP");
    return JSON.parse(value);
  };
  const close = async () => void child.kill("SIGKILL");
  return {
    name,
    where: "native",
    pid: child.pid,
    prepare: ask("prepare"),
    time: ask("time"),
    close,
  };
}
