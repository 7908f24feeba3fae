import { run } from "./run.js";
import { writeSite } from "./site.js";
import { USAGE, UsageError } from "./usage.js";

const [command, ...words] = process.argv.slice(2);

try {
  if (command === "help" || [command, words[0]].some((w) => w === "--help" || w === "-h")) {
    console.log(USAGE);
  } else if (command === "run") {
    await run(words);
  } else if (command === "site") {
    await writeSite(words);
  } else {
    const problem = command === undefined ? "a command is needed" : `unknown command ${command}`;
    throw new UsageError(`${problem}\n\n${USAGE}`);
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`sampan: ${error.message}`);
  process.exitCode = 2;
}
