// Somebody's project, outside the checkout.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

export const inCheckout = (path) => join(fileURLToPath(new URL("../..", import.meta.url)), path);

/** `npm test` tells its children about this project, and Node's test runner about itself. */
const OWN = /^(npm_(?!config_(registry|cache)$)|NODE_TEST_CONTEXT$|INIT_CWD$)/;

export class App {
  env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN.test(name)));

  /** `template` is a folder beside this file. */
  constructor(template, prefix = "sampan app-") {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
    this.write("package.json", '{ "private": true, "type": "module" }');
    if (template) cpSync(inCheckout(`tests/apps/${template}`), this.root, { recursive: true });
  }

  path = (name) => join(this.root, name);
  write = (name, text) => writeFileSync(this.path(name), text);
  remove = () => rmSync(this.root, { recursive: true });

  run(program, ...args) {
    try {
      const options = { cwd: this.root, env: this.env, encoding: "utf8", maxBuffer: 2 ** 28 };
      return execFileSync(program, args, { ...options, stdio: "pipe" });
    } catch (error) {
      throw new Error(`${error.message}${error.stdout ?? ""}`);
    }
  }

  /** Serves one of its folders until the test ends, and returns the address. */
  async host(t, folder, headers = {}) {
    const files = sirv(this.path(folder), { dev: true });
    const server = createServer((request, response) => {
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
      files(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}/`;
  }

  install(source = process.env.SAMPAN_TARBALL) {
    this.run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
    return this;
  }
}
