import { select } from "../checklist.js";
import { say } from "../progress.js";
import { library } from "../targets/library.js";
import { nativePython } from "../targets/python.js";
import { site } from "../targets/site.js";
import { wheels } from "../targets/wheels.js";

const targets = {
  library,
  wheels,
  site,
  "native-python": async () => say(`Sampan is installed for ${await nativePython()}`),
};

/** @param {string[]} names */
export default async function build(names) {
  const chosen = select(targets, names.length > 0 ? names : ["site"]);
  for (const target of Object.values(chosen)) await target();
}
