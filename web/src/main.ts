import { currentKey, SHARED } from "./model/address.js";
import { Runner } from "./model/runner.js";
import { HAS_CLASS, holdVersion, reloadsForThreads } from "./offline/register.js";

async function main(): Promise<void> {
  const key = currentKey();
  // A lesson's small tensors gain less from threads than a reload would delay its first output.
  const opensLesson = key ? key.startsWith("lesson/") : !HAS_CLASS;
  if (!opensLesson && (await reloadsForThreads())) return;
  // Python takes longest to start, so it sets off before the page's own code is fetched.
  const runner = new Runner(!currentKey().startsWith(SHARED));
  holdVersion();
  const { start } = await import("./ui/start.js");
  await start(runner);
}

main();
