#!/usr/bin/env node
import { existsSync } from "node:fs";

const main = new URL("../dist/cli/src/main.js", import.meta.url);
if (existsSync(main)) {
  await import(main);
} else {
  console.error("sampan: not built yet. Run `npm run build` first.");
  process.exitCode = 1;
}
