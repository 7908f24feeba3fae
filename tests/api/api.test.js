// Programs that follow the docs of a release must go on working.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { LISTINGS } from "./listings.js";

/** The words that the manual and the lessons have in code. */
function shownWords() {
  const pages = ["docs", "web/lessons"].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".md"))
      .map((name) => `${folder}/${name}`),
  );
  const text = ["README.md", ...pages].map((path) => readFileSync(path, "utf8")).join("\n");
  return new Set(
    text
      .match(/```.*?```|`[^`]*`/gs)
      .join(" ")
      .match(/\w+/g),
  );
}

for (const [language, list] of Object.entries(LISTINGS)) {
  test(`${language} has every name that released docs have shown`, () => {
    const path = `tests/api/${language}.txt`;
    const promised = new Set(readFileSync(path, "utf8").match(/.+/g));
    const present = new Set(list());
    if (process.env.SAMPAN_RECORD_API) {
      const words = shownWords();
      // The reference spells JavaScript's names as Python does.
      const snake = (word) => word.replace(/(?<=[a-z\d])[A-Z]/g, (c) => `_${c.toLowerCase()}`);
      const isShown = (word) => words.has(word) || words.has(snake(word));
      for (const name of present) if (name.split(".").every(isShown)) promised.add(name);
      writeFileSync(path, `${[...promised].sort().join("\n")}\n`);
    }
    assert.ok(promised.size > 500);
    assert.deepEqual(
      [...promised].filter((name) => !present.has(name)),
      [],
    );
  });
}
