// Debian's WebKitGTK, through its WebDriver server, on a display in memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { checkEngine } from "../engines.js";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("WebKit", async (t) => {
  const port = await freePort();
  const command = ["--auto-servernum", "WebKitWebDriver", `--port=${port}`];
  // WebKit would take C.UTF-8 for the language "C", which Intl refuses.
  const env = { ...process.env, LC_ALL: "C" };
  const server = spawn("xvfb-run", command, { stdio: "ignore", detached: true, env });
  t.after(() => process.kill(-server.pid));

  async function post(path, body = {}) {
    const request = { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const isUp = () =>
    fetch(`http://127.0.0.1:${port}/status`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (server.exitCode === null && !(await isUp())) await setTimeout(100);

  const session = `session/${(await post("session", { capabilities: {} })).sessionId}`;
  const driver = {
    goto: (url) => post(`${session}/url`, { url }),
    reload: () => post(`${session}/refresh`),
    evaluate: (act, ...args) =>
      post(`${session}/execute/sync`, { script: `return (${act})(...arguments)`, args }),
  };
  await checkEngine(t, driver, { isolates: false });
});
