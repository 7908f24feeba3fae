// The machine's own browsers, or else ones that are installed in the cache without root.

import { existsSync } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cached } from "../cache.js";
import { Failure, missing } from "../failure.js";
import { once } from "../once.js";
import { capture, which } from "../programs.js";
import { createEnvironment, requireConda } from "./conda.js";
import { install as installPackages, unpack } from "./debian.js";
import { installFromAny } from "./fallback.js";
import { npmTool } from "./packages.js";

/**
 * @typedef {object} Installed
 * @property {string} program
 * @property {Record<string, string>} [env] what it needs in order to start
 *
 * @typedef {object} Browser
 * @property {string} name
 * @property {string[]} programs what the machine's own may be called
 * @property {{ debian: string, mac: string }} byHand
 * @property {Record<string, (folder: string) => Promise<Installed>>} sources
 */

/** conda-forge's Firefox expects these libraries of the system, which a server may lack. */
const condaFirefox = ["firefox=157", "gtk3", "alsa-lib", "dbus"];

export const chromium = once(() =>
  findOrInstall({
    name: "Chromium",
    programs: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    byHand: { debian: "chromium", mac: "brew install --cask google-chrome" },
    sources: {
      "the system's packages": (folder) => fromDebian("chromium", folder),
      "Playwright's download": fromPlaywright,
    },
  }),
);

export const firefox = once(() =>
  findOrInstall({
    name: "Firefox",
    programs: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
    byHand: { debian: "firefox-esr", mac: "brew install --cask firefox" },
    sources: {
      "conda-forge": fromConda,
      "the system's packages": (folder) => fromDebian("firefox-esr", folder),
      "Puppeteer's download": fromPuppeteer,
    },
  }),
);

/** WebKitGTK starts its other processes by absolute paths, so it cannot be unpacked in the cache. */
export async function webkitDriver() {
  if (["WebKitWebDriver", "xvfb-run", "xauth"].every((name) => which(name))) return;
  await installPackages(["webkit2gtk-driver", "xvfb", "xauth"]);
}

/** @param {Browser} browser */
async function findOrInstall(browser) {
  const variable = `SAMPAN_${browser.name.toUpperCase()}`;
  const chosen = process.env[variable];
  if (chosen) {
    const found = which(chosen);
    if (!found) throw new Failure(`${variable} is ${chosen}, which is not a program.`);
    return found;
  }
  for (const found of browser.programs.flatMap((name) => which(name) ?? [])) {
    // On Ubuntu it may be a script that only tells how to install the browser.
    if (await versionOf(found).catch(() => undefined)) return found;
  }
  return install(browser, missing(`${browser.name}, on PATH or in ${variable}`, browser.byHand));
}

/**
 * @param {Browser} browser
 * @param {Failure} failure
 */
async function install({ name, sources }, failure) {
  const launcher = (/** @type {string} */ folder) => join(folder, "launch");
  const checked = Object.entries(sources).map(([source, fill]) => [
    source,
    async (/** @type {string} */ folder) => {
      await writeFile(launcher(folder), launchScript(await fill(folder)), { mode: 0o755 });
      await versionOf(launcher(folder));
    },
  ]);
  const fill = (/** @type {string} */ folder) =>
    installFromAny(folder, Object.fromEntries(checked), failure);
  return launcher(await cached(name.toLowerCase(), [Object.keys(sources), condaFirefox], fill));
}

/** @param {string} program */
const versionOf = (program) => capture([program, "--version"]);

/** @param {Installed} installed */
function launchScript({ program, env = {} }) {
  const quote = (/** @type {string} */ text) => `'${text.replaceAll("'", "'\\''")}'`;
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}\n`);
  return `#!/bin/sh\n${exports.join("")}exec ${quote(program)} "$@"\n`;
}

/** @param {string} folder */
async function fromConda(folder) {
  const prefix = join(folder, "prefix");
  await createEnvironment(requireConda("Firefox"), prefix, condaFirefox);
  return { program: join(prefix, "bin/firefox"), env: { LD_LIBRARY_PATH: join(prefix, "lib") } };
}

/**
 * @param {string} name of the package, and of the program in it
 * @param {string} folder
 */
async function fromDebian(name, folder) {
  await unpack([name, "fonts-dejavu-core"], folder);
  const program = join(folder, "usr/lib", name, name);
  if (!existsSync(program)) throw new Failure(`The package ${name} holds no browser.`);

  const libraries = [];
  for (const parent of [join(folder, "usr/lib"), join(folder, "lib")].filter(existsSync)) {
    for (const child of await readdir(parent)) {
      // PulseAudio names the folder of its private library by an absolute path.
      if (child.includes("-linux-"))
        libraries.push(join(parent, child), join(parent, child, "pulseaudio"));
    }
  }
  const fonts = join(folder, "fonts.conf");
  await writeFile(fonts, FONTS);
  return { program, env: { LD_LIBRARY_PATH: libraries.join(":"), FONTCONFIG_FILE: fonts } };
}

/** The system's fonts, if it has any, and those that were unpacked. */
const FONTS = `<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
`;

/** @param {string} folder */
async function fromPlaywright(folder) {
  const env = { PLAYWRIGHT_BROWSERS_PATH: folder };
  await capture([npmTool("playwright-core"), "install", "--no-shell", "chromium"], { env });
  // Playwright reads that variable once, as it loads.
  const where = 'require("playwright-core").chromium.executablePath()';
  return { program: await capture([process.execPath, "--print", where], { env }) };
}

/**
 * Playwright's Firefox is a patched one, and this is Mozilla's.
 * @param {string} folder
 */
async function fromPuppeteer(folder) {
  const { Browser, install } = await import("@puppeteer/browsers");
  const { executablePath } = await install({
    browser: Browser.FIREFOX,
    buildId: "stable_157.0",
    cacheDir: folder,
    baseUrl: process.env.PUPPETEER_FIREFOX_DOWNLOAD_BASE_URL,
  });
  return { program: executablePath };
}
