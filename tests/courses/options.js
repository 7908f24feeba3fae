import { parseArgs } from "node:util";

const USAGE =
  "npm run courses -- FOLDER [--only REGEX] [--seconds N] [--screenshots DIR] [options of sampan site]";
const OPTIONS = {
  only: { type: "string", default: "" },
  seconds: { type: "string", default: "20" },
  screenshots: { type: "string" },
};

/** The words that are not this command's own come back in `forSite`. */
export function parseOptions([folder, ...args]) {
  if (!folder || folder.startsWith("-")) throw new Error(`Name the folder first:\n  ${USAGE}`);
  const { values, tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const own = tokens.filter(({ kind, name }) => kind === "option" && Object.hasOwn(OPTIONS, name));
  const bare = own.find(({ value }) => !value || value.startsWith("--"));
  if (bare) throw new Error(`${bare.rawName} needs a value:\n  ${USAGE}`);
  const seconds = Number(values.seconds);
  if (!(seconds > 0 && seconds <= 86_400)) {
    throw new Error(`--seconds takes a number above 0, up to 86400, and got ${values.seconds}.`);
  }
  const taken = own.flatMap(({ index, inlineValue }) => (inlineValue ? index : [index, index + 1]));
  return {
    folder,
    only: new RegExp(values.only),
    seconds,
    screenshots: values.screenshots,
    forSite: args.filter((_, index) => !taken.includes(index)),
  };
}
