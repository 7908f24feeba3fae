// What `npm test` installs on a machine that lacks it, against local stand-ins.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { which } from "../../scripts/programs.js";
import { python } from "../../scripts/tools/python.js";
import { scratch } from "./scratch.js";

const script = (body) => `#!/bin/sh\n${body}\n`;
const onLinux = { skip: process.platform !== "linux" };

const basics = scratch();
for (const name of ["cp", "gzip", "tar", "xz"]) symlinkSync(which(name), join(basics, name));
symlinkSync(process.execPath, join(basics, "node"));

/** Every download goes here. */
const served = new Map();
const server = createServer(({ url }, response) => {
  const [, bytes] = [...served].find(([pattern]) => pattern.test(url)) ?? [];
  response.writeHead(bytes ? 200 : 404, { "Content-Length": bytes?.length ?? 0 }).end(bytes);
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());
const mirror = `http://127.0.0.1:${server.address().port}`;

function serve(t, pattern, bytes) {
  served.set(pattern, bytes);
  t.after(() => served.delete(pattern));
}

/** An empty cache, and only these folders of programs. */
const machine = (...folders) => ({
  PATH: [...folders, basics].join(":"),
  SAMPAN_CACHE: join(scratch(), "it's here"),
  NODEJS_ORG_MIRROR: mirror,
  PLAYWRIGHT_DOWNLOAD_HOST: mirror,
  PUPPETEER_FIREFOX_DOWNLOAD_BASE_URL: mirror,
});

const node = (env, ...args) => promisify(execFile)(process.execPath, args, { env });

/** What a function of scripts/tools returns on that machine. */
async function ask(env, file, name) {
  const module = new URL(`../../scripts/tools/${file}.js`, import.meta.url);
  const program = `import { ${name} } from "${module}"; console.log(JSON.stringify(await ${name}()))`;
  return JSON.parse((await node(env, "--input-type=module", "--eval", program)).stdout);
}

const output = (program) => execFileSync(program, { encoding: "utf8" }).trim();
const browser = async (env, name) => output(await ask(env, "browsers", name));

/** An apt-get that can only download, and only these files. */
const apt = (files) =>
  scratch({
    "apt-get": script(`case "$*" in *--download-only*) ;; *) exit 1 ;; esac
      for word; do case $word in *Archives=*) : > "\${word#*Archives=}/all.deb" ;; esac; done`),
    "dpkg-deb": script(`cp -R "${scratch(files)}/." "$3"`),
  });

const conda = (files) =>
  scratch({
    micromamba: script(`until [ "$1" = --prefix ]; do shift; done; cp -R "${scratch(files)}" "$2"`),
  });

const debianBrowsers = apt({
  "usr/lib/chromium/chromium": script('echo "Debian $LD_LIBRARY_PATH"'),
  "usr/lib/firefox-esr/firefox-esr": script("echo Debian"),
  "usr/lib/x86_64-linux-gnu/libnss3.so": "",
});

test("the machine's own browser is taken, unless it does not start", async () => {
  const own = scratch({ "firefox-esr": script("exit 1"), firefox: script("echo own") });
  assert.equal(await browser(machine(own, debianBrowsers), "firefox"), "own");
});

test("Chromium is unpacked from the system's packages, once", onLinux, async () => {
  const env = machine(debianBrowsers);
  const said = await browser(env, "chromium");
  assert.match(said, /^Debian .*it's here\/chromium-\w+\/usr\/lib\/x86_64-linux-gnu/);
  assert.equal(await browser({ ...env, PATH: basics }, "chromium"), said);
});

test("Firefox comes from conda-forge, or else from the system's packages", onLinux, async () => {
  const from = (body) =>
    browser(machine(conda({ "bin/firefox": script(body) }), debianBrowsers), "firefox");
  assert.equal(await from("echo conda"), "conda");
  assert.equal(await from("exit 127"), "Debian");
});

const onX64 = { skip: onLinux.skip || process.arch !== "x64" };

test("where the packages hold no browser, both are downloaded", onX64, async (t) => {
  const cwd = scratch({
    "chrome-linux64/chrome": script("echo Playwright"),
    "ffmpeg-linux": "",
    "firefox/firefox": script("echo Mozilla"),
  });
  execFileSync(
    (await python()).path,
    ["-m", "zipfile", "-c", "a.zip", "chrome-linux64", "ffmpeg-linux"],
    { cwd },
  );
  serve(t, /\.zip$/, readFileSync(join(cwd, "a.zip")));
  serve(t, /\.tar\.xz$/, execFileSync("tar", ["-cJf", "-", "firefox"], { cwd }));
  const env = machine(apt({ "usr/bin/chromium-browser": "" }));
  assert.equal(await browser(env, "chromium"), "Playwright");
  assert.equal(await browser(env, "firefox"), "Mozilla");
});

test("a browser that cannot be had stops npm test before any suite", onLinux, async () => {
  const env = machine(scratch({ chromium: script("echo own") }));
  await assert.rejects(node(env, "scripts/main.js", "test", "js", "firefox"), ({ stderr }) => {
    assert.match(
      stderr,
      /over conda-forge.*\n.*no apt-get.*[\s\S]*404[\s\S]*install firefox-esr\n$/,
    );
    assert.doesNotMatch(stderr, /» js/);
    return true;
  });
});

test("GoogleTest is unpacked from the system's packages", async () => {
  const env = machine(apt({ "usr/src/googletest/CMakeLists.txt": "" }));
  const folder = await ask(env, "googletest", "installGoogletest");
  assert.deepEqual(readdirSync(folder), ["CMakeLists.txt"]);
});

test("a Python without venv or headers gives way to conda-forge's", async () => {
  const answers = (name, headers) => script(`printf '${name}\\n3.12\\n${headers}'`);
  const withConda = conda({ "bin/python3": answers("conda", "True") });
  const chosen = async (python3, ...more) =>
    (await ask(machine(scratch({ python3 }), ...more), "python", "python")).path;
  assert.equal(await chosen(answers("own", "True"), withConda), "own");
  assert.equal(await chosen(answers("own", "False"), withConda), "conda");
  assert.equal(await chosen(script("exit 1"), withConda), "conda");
  assert.equal(await chosen(answers("own", "False")), "own");
});

test("without conda, another Node is downloaded, and checked", async (t) => {
  const name = process.versions.node.startsWith("20.") ? "currentNode" : "oldestNode";
  const cwd = scratch({ "node/bin/node": script("echo downloaded") });
  const bytes = execFileSync("tar", ["-czf", "-", "node"], { cwd });
  const digest = createHash("sha256").update(bytes).digest("hex");
  serve(t, /SHASUMS/, Buffer.from(`${digest}  node-${process.platform}-${process.arch}.tar.gz\n`));
  serve(t, /\.tar\.gz$/, bytes);
  assert.equal(output(await ask(machine(), "nodes", name)), "downloaded");
  bytes[20] ^= 1;
  await assert.rejects(ask(machine(), "nodes", name), /does not match its SHA-256/);
});
