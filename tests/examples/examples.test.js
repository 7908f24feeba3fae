import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as sp from "sampan";

const data = "python/sampan/data";
const folder = mkdtempSync(join(tmpdir(), "sampan-examples-"));
after(() => rmSync(folder, { recursive: true }));
for (const name of ["train-images-idx3-ubyte", "train-labels-idx1-ubyte"]) {
  writeFileSync(join(folder, name), gunzipSync(readFileSync(join(data, `${name}.gz`))));
}

const commands = {
  "C++": (name) => [`build/native/native/examples/${name}`],
  JavaScript: (name) => [process.execPath, `wasm/examples/${name}.js`],
};

/** The number that ends each line of a program's output. */
function figures([program, ...args]) {
  const lines = execFileSync(program, args, { encoding: "utf8" }).trim().split("\n");
  return lines.map((line) => Number(line.split(" ").at(-1)));
}

for (const [language, command] of Object.entries(commands)) {
  test(`${language} trains the housing network`, () => {
    const [variance, ...losses] = figures([...command("housing"), data]);
    assert.ok(losses.at(-1) < variance / 4, `${losses} for a variance of ${variance}`);
  });

  test(`${language} trains the digits network, and saves it under Paddle's names`, () => {
    const out = join(folder, `${language}.safetensors`);
    const accuracy = figures([...command("digits"), folder, out]).at(-1);
    assert.ok(accuracy > 0.9, `${accuracy}`);
    assert.deepEqual(Object.keys(sp.deserialize(readFileSync(out))).sort(), [
      ...["0.bias", "0.weight", "1._mean", "1._variance", "1.bias", "1.weight"],
      ...["5.bias", "5.weight"],
    ]);
  });
}
