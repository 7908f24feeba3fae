// Sphinx's inline marks, which d2lbook writes as :name:`text` and MyST as {name}`text`.
import type { References } from "./references.js";
import { splitTitle } from "./toc.js";

/** A fence, or code within a paragraph. */
const CODE = /(?<fence>`{3,})[\s\S]*?\k<fence>|(?<ticks>`{1,2})(?:[^\n]|\n(?!\n))+?\k<ticks>/;
const ROLE = /(?::(?<colons>[a-z:]+):|\{(?<braces>[a-z][\w:-]*)\})`(?<text>[^`]+)`/;
/** MyST's links may lead to a label, and leave their text to it. */
const LINK = /(?<!!)\[(?<title>[^[\]\n]*)\]\(#?(?<target>[^\s()]+)\)/;

type Groups = Record<string, string | undefined>;

/** `replace` gets the named groups. Where it gives nothing, the text stays. */
export function replaceOutsideCode(
  text: string,
  pattern: RegExp,
  replace: (groups: Groups) => string | undefined,
): string {
  return text.replace(RegExp(`${pattern.source}|${CODE.source}`, "g"), (found, ...rest) => {
    const groups: Groups = rest.at(-1);
    return groups.fence || groups.ticks ? found : (replace(groups) ?? found);
  });
}

/** d2lbook's keys are names and a year, as in `He.Zhang.Ren.ea.2016`. */
function citation(key: string): string {
  const [, names, year] = /^(\D+)\.(\d{4})(?:\*\d+)?$/.exec(key) ?? [];
  if (!names) return key;
  const authors = names.split(".");
  return `${authors.length > 2 ? `${authors[0]} et al.` : authors.join(" & ")}, ${year}`;
}

function roleAsMarkdown(role: string, text: string, references: References): string {
  const { target, title } = splitTitle(text);
  if (/^(ref|numref|eqref|eq|doc|any|prf:ref)$/.test(role)) {
    return references.to(target, title) ?? title?.replace(/%s|\{\w+\}/, "") ?? `*${target}*`;
  }
  if (/^(foot)?cite/.test(role)) {
    const keys = text.split(",").map((key) => citation(key.trim()));
    return `(${keys.join("; ")})`;
  }
  if (role === "math") return `$${text}$`;
  if (role === "download") return `[${title ?? target}](<${target}>)`;
  if (/^(sub|sup|kbd)/.test(role)) return `<${role.slice(0, 3)}>${text}</${role.slice(0, 3)}>`;
  if (/^(term|abbr|index|guilabel|menuselection)$/.test(role)) return title ?? text;
  // The others name code, as `func` and `class` do.
  return `\`${title ?? target.replace(/^~(.*\.)?/, "")}\``;
}

export const withoutRoles = (prose: string, references: References): string =>
  replaceOutsideCode(
    replaceOutsideCode(prose, LINK, ({ title, target = "" }) =>
      references.to(target, title || undefined),
    ),
    ROLE,
    ({ colons, braces, text = "" }) => roleAsMarkdown(colons ?? braces ?? "", text, references),
  );

/** What can be read of reStructuredText without Sphinx: its lines, less directives and options. */
export const textOfRst = (rst: string): string =>
  `\n${rst.replace(/^[ \t]*(?:\.\. .*|:[\w-]+:(?: .*)?)$\n?|^[ \t]+/gm, "")}\n`;
