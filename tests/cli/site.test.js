import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { workspace } from "./workspace.js";

test("the site joins what a folder already holds, and can be written twice", (t) => {
  const here = workspace(t, { "www/CNAME": "mine" });
  assert.equal(here.sampan(["site", "www"]).status, 0);
  assert.equal(here.sampan(["site", "www"]).status, 0);
  assert.equal(here.read("www/CNAME"), "mine");
  assert.match(here.read("www/index.html"), /src="\.\/assets\//);
  const { numpy } = JSON.parse(here.read("www/wheels/index.json"));
  assert.ok(readdirSync(here.path("www/wheels")).includes(numpy.file));
});

test("nothing is written when a file is in the way", (t) => {
  for (const name of ["index.html", "assets"]) {
    const here = workspace(t, { [`www/${name}`]: "mine" });
    const { status, stderr } = here.sampan(["site", "www"]);
    assert.equal(status, 2);
    assert.ok(stderr.endsWith(`:\n  www/${name}\n`), stderr);
    assert.deepEqual(readdirSync(here.path("www")), [name]);
    assert.equal(here.read(`www/${name}`), "mine");
  }
});
