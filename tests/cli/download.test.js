import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { workspace } from "./workspace.js";

// The command blocks this thread, so the server has its own.
const SERVER = `
const server = require("node:http").createServer(({ url }, response) => {
  response.writeHead(url === "/none.bin" ? 404 : 200, { "Content-Length": 300_000 });
  if (url === "/cut.bin") response.write("a", () => response.destroy());
  else response.end("a".repeat(300_000));
});
server.listen(0, "127.0.0.1", () => {
  require("node:worker_threads").parentPort.postMessage(server.address().port);
});
`;

const PROGRAM = `
import hashlib, sys
from paddle.utils.download import get_path_from_url
md5 = hashlib.md5(b"a" * 300_000).hexdigest()
for name, wanted in ("a.bin", md5), ("other.bin", "0" * 32), ("cut.bin", None), ("none.bin", None):
    try:
        print(get_path_from_url(f"http://127.0.0.1:{sys.argv[1]}/{name}", "files", wanted))
    except RuntimeError as error:
        print(error)
`;

test("Python downloads through Node, and keeps only what is whole", async (t) => {
  const server = new Worker(SERVER, { eval: true });
  t.after(() => server.terminate());
  const [port] = await once(server, "message");
  const here = workspace(t, { "main.py": PROGRAM });
  const env = { SAMPAN_OFFLINE: "0" };
  const { stdout, stderr } = here.sampan(["run", "main.py", String(port)], { env });
  assert.match(stdout, /^files\/a.bin\n.*MD5 hash should be.*\n.*cut.bin was not.*\n.*404\n$/);
  assert.match(stderr, /Downloading a.bin \[=+\] 100% of 0.3 MB\n/);
  assert.deepEqual(readdirSync(here.path("files")), ["a.bin"]);
});
