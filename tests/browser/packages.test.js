import assert from "node:assert/strict";
import { test } from "node:test";
import { lock } from "../../python/host/lock.js";
import { HTTP_OUTPUT, httpProgram } from "../cli/http-program.js";
import { serveIndex, wheel } from "../cli/index-server.js";
import { Host } from "./host.js";
import { resultOf, visit } from "./notebook.js";

const wheelsIn = ({ requests }) => requests.flatMap((url) => url.match(/\w+(?=-[^/]*\.whl)/) ?? []);

test("a wheel is downloaded when code needs it, in the sandbox too", async (t) => {
  const host = new Host();
  t.after(() => host.remove());
  host.publish();
  await host.start();
  const notebook = await visit(t, { url: host.url, serviceWorkers: "block" });
  const cells = [{ cell_type: "code", source: "" }];
  await notebook.openFile("stranger.ipynb", JSON.stringify({ cells }));
  await notebook.banner("may be somebody else's").waitFor();
  assert.equal((await notebook.python("6 * 7")).value, "42");
  assert.deepEqual(wheelsIn(notebook), []);

  let cell;
  await host.holding(`wheels/${lock.packages.idna.file_name}`, async () => {
    cell = await notebook.start("Python", "import idna\nidna.encode('张量')");
    await notebook.status("Loading idna…");
  });
  assert.equal((await resultOf(cell)).value, "b'xn--e1t314i'");
  assert.deepEqual(wheelsIn(notebook), ["idna"]);
  assert.match((await notebook.python("import scipy")).error, /this site does not .*--packages/s);

  const index = await serveIndex(t, [wheel("shapes", "1.0")]);
  const installed = await notebook.python(
    `%pip install -i ${index} shapes\nimport shapes\nshapes.version`,
  );
  assert.equal(installed.value, "'1.0'");
  assert.equal((await notebook.python(httpProgram(index))).printed, HTTP_OUTPUT);
});
