// What `sampan site` writes, on the plainest of hosts: a sub-path and few media types.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFile,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../cli/sampan.js", import.meta.url));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** A notebook of a heading and code cells. */
export const ipynb = (title, ...code) =>
  JSON.stringify({
    cells: [
      { cell_type: "markdown", source: `# ${title}` },
      ...code.map((source) => ({ cell_type: "code", source })),
    ],
  });

export class Host {
  #root = mkdtempSync(join(tmpdir(), "sampan-host-"));
  #server = createServer((request, response) => this.#answer(request, response));
  #held = new Map();
  #port = 0;

  /** The command that writes the site. */
  cli = CLI;
  /** Where the site is. An origin may have several. */
  folder = "课程/week 1";
  /** Whether the front page answers for every missing file. */
  hasFallback = false;
  /** The path of each file that it has been asked to send. */
  asked = [];

  constructor(headers = {}) {
    this.headers = headers;
  }

  get url() {
    return new URL(`${this.folder}/`, `http://127.0.0.1:${this.#port}`).href;
  }

  /** Writes the site, after adding `files` to the teacher's folder. Null removes one. */
  publish(files, ...options) {
    const taught = join(this.#root, "taught", this.folder);
    for (const [name, contents] of Object.entries(files ?? {})) {
      mkdirSync(dirname(join(taught, name)), { recursive: true });
      if (contents === null) rmSync(join(taught, name));
      else writeFileSync(join(taught, name), contents);
    }
    this.write(...(files ? ["--notebooks", taught] : []), ...options);
  }

  /** Runs `sampan site` with these options. */
  write(...options) {
    execFileSync(process.execPath, [this.cli, "site", this.#path(""), ...options]);
  }

  /** The address stays the same when the host comes back. */
  async start() {
    await once(this.#server.listen(this.#port, "127.0.0.1"), "listening");
    this.#port = this.#server.address().port;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  remove() {
    this.stop();
    rmSync(this.#root, { recursive: true });
  }

  /** While `action` runs, the site lacks this file or folder. */
  async without(name, action) {
    const away = join(this.#root, "away");
    renameSync(this.#path(name), away);
    await action().finally(() => renameSync(away, this.#path(name)));
  }

  /** While `action` runs, the site has other contents in this file. */
  changing(name, contents, action) {
    return this.without(name, async () => {
      writeFileSync(this.#path(name), contents);
      await action();
    });
  }

  /** Requests for this file are answered only once `action` has run. */
  async holding(name, action) {
    const done = action();
    this.#held.set(this.#path(name), Promise.allSettled([done]));
    await done;
  }

  #path(name) {
    return join(this.#root, "www", this.folder, name);
  }

  async #answer(request, response) {
    const { pathname } = new URL(request.url, this.url);
    let path = join(this.#root, "www", decodeURIComponent(pathname).replace(/\/$/, "/index.html"));
    if (request.method === "GET") this.asked.push(decodeURIComponent(pathname));
    await this.#held.get(path);
    if (this.hasFallback && !existsSync(path)) path = this.#path("index.html");
    readFile(path, (error, bytes) => {
      const type = TYPES[extname(path)] ?? "application/octet-stream";
      response.writeHead(error ? 404 : 200, { "Content-Type": type, ...this.headers }).end(bytes);
    });
  }
}
