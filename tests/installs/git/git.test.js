// Each of these builds the core from nothing but the repository's files.
import { cpSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { sources } from "../../../scripts/sources.js";
import { App, inCheckout } from "../../apps/app.js";
import { assertNpmPackageWorks, assertPipInstalls, outside } from "../installed.js";

/** The checkout as it is now, committed or not. */
const repository = new App(undefined, "sampan-repository-");
const url = `git+${pathToFileURL(repository.root)}`;

before(async () => {
  for (const file of await sources(/./)) cpSync(inCheckout(file), repository.path(file));
  const author = ["-c", "user.name=Sampan", "-c", "user.email=sampan@example.org"];
  repository.run("git", "init", "--quiet");
  repository.run("git", "add", "--all");
  repository.run("git", ...author, "commit", "--quiet", "--no-gpg-sign", "--message=Snapshot");
});
after(repository.remove);

test("npm installs from a git URL", (t) => assertNpmPackageWorks(t, outside(t).install(url)));

test("pip installs from a git URL", (t) => {
  const app = outside(t);
  // From there the sources have the paths under which ccache knows them.
  app.env.SKBUILD_BUILD_DIR = "build/python";
  assertPipInstalls(app, url);
});
