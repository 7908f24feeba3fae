import assert from "node:assert/strict";
import { test } from "node:test";
import { success, workspace } from "./workspace.js";

test("--help prints the usage", (t) => {
  for (const args of [["--help"], ["run", "-h"]]) {
    const { status, stdout } = workspace(t).sampan(args);
    assert.equal(status, 0);
    assert.match(stdout, /^Usage:/);
  }
});

for (const [args, message] of [
  [[], "a command is needed"],
  [["walk"], "unknown command walk"],
  [["run"], "run needs a file"],
  [["run", "--fast", "a.py"], "unknown option --fast"],
  [["run", "--paddle", "4", "a.py"], "--paddle takes 2 or 3, got 4"],
  [["run", "--paddle", "a.py"], "--paddle takes 2 or 3, got a.py"],
  [["run", "b.py"], "cannot run b.py: there is no such file"],
  [["run", "."], "cannot run .: it is a folder"],
  [["run", "a.txt"], "cannot run a.txt: its name must end in one of .py, .ipynb, .js, .mjs"],
  [["site"], "site needs one folder"],
  [["site", "a", "b"], "site needs one folder"],
]) {
  test(`sampan ${args.join(" ")}: ${message}`, (t) => {
    const { status, stdout, stderr } = workspace(t, { "a.py": "", "a.txt": "" }).sampan(args);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.ok(stderr.startsWith(`sampan: ${message}`), stderr);
  });
}

test("Python refuses to run from a folder that it could not see", (t) => {
  const here = workspace(t, { "a.py": "" });
  const { status, stderr } = here.sampan(["run", here.path("a.py")], { cwd: "/" });
  assert.equal(status, 2);
  assert.match(stderr, /cannot see \/\./);
});

test("a file's ending counts in any case", (t) => {
  const notebook = JSON.stringify({ cells: [{ cell_type: "code", source: "print(1)" }] });
  const files = { "N.IPYNB": notebook, "N.JS": "console.log(1)", "N.Mjs": "console.log(1)" };
  const { sampan } = workspace(t, files);
  for (const name of Object.keys(files)) assert.deepEqual(sampan(["run", name]), success("1\n"));
});
