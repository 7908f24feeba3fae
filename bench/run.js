// Times Sampan against its peers. It prints Markdown, and writes the same figures as JSON.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { chromiumEntrants } from "./chromium.js";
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

/** `python` is an interpreter that has the three native libraries. */
const { parts, python, threads, only, json } = JSON.parse(process.argv[2]);
const chosen = workloads.filter(({ name }) => name.includes(only));
if (chosen.length === 0 && (parts.includes("chromium") || parts.includes("native"))) {
  throw new Error(`No workload has "${only}" in its name.`);
}

const machine = { processor: cpus()[0].model, threads: `${threads} threads` };
const entrants = [];
try {
  if (parts.includes("chromium")) {
    installPeers();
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
  if (parts.includes("start")) machine.browser ??= `Chromium ${await chromiumVersion()}`;
  const starts = parts.includes("start") ? await measureStarts() : [];
  const figures = { machine, results, scaling, starts };
  console.log(`\n${report(figures)}`);
  for (const part of RANKINGS.filter((name) => parts.includes(name))) {
    figures[part] = runRanking(part, python, threads, only);
  }
  writeFileSync(json, `${JSON.stringify(figures, null, 2)}\n`);
} finally {
  for (const entrant of entrants) await entrant.close();
}
