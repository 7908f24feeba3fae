// npm runs this to pack the package, and to install it from a git URL or a folder. It also runs it
// after installing a checkout's own dependencies, when nobody has asked for a build.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { root } from "./paths.js";

const { npm_command, npm_config_global, npm_config_local_prefix = root } = process.env;
const isOwnInstall =
  !["pack", "publish"].includes(npm_command ?? "") &&
  !npm_config_global &&
  realpathSync(npm_config_local_prefix) === realpathSync(root);

if (!isOwnInstall) {
  // The build talks on stderr, since `npm pack` names its file on stdout.
  const build = spawnSync(process.execPath, ["scripts/main.js", "build"], {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
  process.exitCode = build.status ?? 1;
}
