// Somebody's project, outside the checkout.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** `npm test` tells its children about this project, and Node's test runner about itself. */
const OWN = /^(npm_(?!config_(registry|cache)$)|NODE_TEST_CONTEXT$|INIT_CWD$)/;

export class App {
  env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN.test(name)));

  /** `template` is a folder beside this file. */
  constructor(template, prefix = "sampan app-") {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
    if (template) cpSync(inCheckout(`tests/apps/${template}`), this.root, { recursive: true });
    this.write("package.json", '{ "private": true, "type": "module" }');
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

  install(source = process.env.SAMPAN_TARBALL) {
    this.run("npm", "install", "--prefer-offline", "--no-audit", "--no-fund", source);
    return this;
  }
}
