// Programs that were written against a release must go on working.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { LISTINGS } from "./listings.js";

const BROKEN =
  "These were released, and have been removed or changed. If every call that one allowed still " +
  "works, delete its line by hand, and record the new one.";

for (const [language, list] of Object.entries(LISTINGS)) {
  test(`${language} has all that was released`, () => {
    const path = `tests/api/${language}.txt`;
    const promised = new Set(readFileSync(path, "utf8").match(/.+/g));
    const present = new Set(list());
    if (process.env.SAMPAN_RECORD_API) {
      for (const line of present) promised.add(line);
      writeFileSync(path, `${[...promised].sort().join("\n")}\n`);
    }
    const lost = [...promised].filter((line) => !present.has(line));
    assert.equal(lost.length, 0, [BROKEN, ...lost].join("\n"));
  });
}
