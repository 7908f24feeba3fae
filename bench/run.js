// Times Sampan against its peers. It prints Markdown, and writes the same figures as JSON.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { chromiumEntrants, serve } from "./chromium.js";
import { measureGeneration } from "./generation.js";
import { measureLoaded } from "./loaded.js";
import { measure } from "./measure.js";
import { MODULES, nativeEntrant } from "./native.js";
import { RANKINGS, runRanking } from "./rankings.js";
import { report } from "./report.js";
import { measureScaling } from "./scaling.js";
import { chromiumVersion, measureStarts } from "./start.js";
import { workloads } from "./workloads.js";

function installPeers() {
  const options = { cwd: fileURLToPath(new URL(".", import.meta.url)), stdio: ["ignore", 2, 2] };
  execFileSync("npm", ["ci", "--ignore-scripts", "--no-audit", "--prefer-offline"], options);
}

/** `python` has the native libraries that the parts need, and `hub` the pretrained models. */
const settings = JSON.parse(process.argv[2]);
const { parts, python, threads, only, json } = settings;
const chosen = workloads.filter(({ name }) => name.includes(only));
if (chosen.length === 0 && (parts.includes("chromium") || parts.includes("native"))) {
  throw new Error(`No workload has "${only}" in its name.`);
}

if (parts.includes("webgpu")) {
  installPeers();
  console.log(`Open ${await serve()}bench/webgpu/ in a browser, and press Ctrl+C when done.`);
  await new Promise(() => setInterval(() => {}, 2 ** 30));
}

const machine = { processor: cpus()[0].model, threads: `${threads} threads` };
const entrants = [];
try {
  if (parts.includes("chromium") || parts.includes("loaded")) installPeers();
  if (parts.includes("chromium")) {
    const browser = await chromiumEntrants(threads);
    machine.browser = `Chromium ${browser.version}`;
    entrants.push(...browser.entrants);
  }
  for (const name of parts.includes("native") ? Object.keys(MODULES) : []) {
    entrants.push(nativeEntrant(name, python, threads));
  }
  const results = [];
  for (const workload of entrants.length > 0 ? chosen : []) {
    console.error(workload.name);
    results.push({ ...workload, ...(await measure(workload, entrants)) });
  }
  const scaling = parts.includes("scaling") ? await measureScaling(python, threads) : [];
  if (parts.includes("start") || parts.includes("loaded")) {
    machine.browser ??= `Chromium ${await chromiumVersion()}`;
  }
  const loaded = parts.includes("loaded") ? await measureLoaded(settings) : [];
  const generation = parts.includes("loaded") ? await measureGeneration(settings) : [];
  if (parts.includes("loaded") && loaded.length + generation.length === 0) {
    throw new Error(`No loaded model has "${only}" in its name.`);
  }
  const starts = parts.includes("start") ? await measureStarts() : [];
  const figures = { machine, results, loaded, generation, scaling, starts };
  console.log(`\n${report(figures)}`);
  for (const part of RANKINGS.filter((name) => parts.includes(name))) {
    figures[part] = runRanking(part, python, threads, only);
  }
  writeFileSync(json, `${JSON.stringify(figures, null, 2)}\n`);
} finally {
  for (const entrant of entrants) await entrant.close();
}
