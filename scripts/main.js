// The entry of every npm script. Nothing that it imports statically may need node_modules.

import { Failure, report } from "./failure.js";
import { installPackages } from "./tools/packages.js";

const [command, ...args] = process.argv.slice(2);

try {
  if (process.platform === "win32") throw new Failure("On Windows, build in WSL:\n  wsl --install");
  installPackages();
  const { default: run } = await import(`./commands/${command}.js`);
  await run(args);
} catch (error) {
  report(error);
  process.exitCode = 1;
}
