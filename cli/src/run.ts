import { existsSync, statSync } from "node:fs";
import { extname } from "node:path";
import { parseArgs } from "node:util";
import { runJavaScript } from "./javascript.js";
import { runPython } from "./python.js";
import { parseDialect, UsageError } from "./usage.js";

export interface Program {
  file: string;
  args: string[];
  dialect: 2 | 3;
  /** Where new tensors are made. */
  device: "cpu" | "gpu";
}

const RUNNERS: Record<string, ((program: Program) => Promise<void>) | undefined> = {
  ".py": runPython,
  ".ipynb": runPython,
  ".js": runJavaScript,
  ".mjs": runJavaScript,
};

/** The runner's options end at the file. Every later word is the program's. */
function parseProgram(words: string[]): Program {
  const options = { paddle: { type: "string" }, device: { type: "string" } } as const;
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  let dialect: 2 | 3 = 3;
  let device: Program["device"] = "cpu";
  for (const token of tokens) {
    if (token.kind === "positional") {
      return { file: token.value, args: words.slice(token.index + 1), dialect, device };
    }
    if (token.kind !== "option") continue;
    if (token.name === "paddle") dialect = parseDialect(token.value);
    else if (token.name !== "device") throw new UsageError(`unknown option ${token.rawName}`);
    else if (token.value === "cpu" || token.value === "gpu") device = token.value;
    else throw new UsageError("--device takes cpu or gpu");
  }
  throw new UsageError("run needs a file: sampan run [--paddle 2] [--device gpu] FILE [args]");
}

export function run(words: string[]): Promise<void> {
  const program = parseProgram(words);
  const refuse = (reason: string) => new UsageError(`cannot run ${program.file}: ${reason}`);
  if (!existsSync(program.file)) throw refuse("there is no such file");
  if (statSync(program.file).isDirectory()) throw refuse("it is a folder");
  const runner = RUNNERS[extname(program.file).toLowerCase()];
  if (!runner) throw refuse(`its name must end in one of ${Object.keys(RUNNERS).join(", ")}`);
  return runner(program);
}
