// The tables of contents that pages hold: d2lbook's `toc` and MyST's `toctree`.
import { pageAt, pathFrom } from "../paths.js";
import { blocksOf, type Fence, splitOptions } from "./blocks.js";

export interface TocItem {
  /** A page, or a pattern with `*`. A caption has none. */
  target?: string;
  title?: string;
  children?: TocItem[];
}

export const isToc = ({ info }: Fence) => info === "toc" || info === "{toctree}";

/** Sphinx writes a reference with a text of its own as `text <target>`. */
export function splitTitle(written: string): { target: string; title?: string } {
  const [, title, target = written] = /^(.*\S)\s*<([^<>]+)>$/s.exec(written) ?? [];
  return { target, title };
}

export function readToc({ body }: Fence): TocItem {
  const [{ caption }, list] = splitOptions(body);
  const lines = list.split("\n").map((line) => line.trim());
  const title = caption ? String(caption) : undefined;
  return { title, children: lines.filter(Boolean).map(splitTitle) };
}

export const tocsIn = (markdown: string): TocItem[] =>
  blocksOf(markdown).flatMap((block) =>
    typeof block !== "string" && isToc(block) ? readToc(block) : [],
  );

/** The pages that an item of a table in this folder stands for. */
export function pagesNamed<Page extends { path: string }>(
  pages: Page[],
  folder: string,
  target: string,
): Page[] {
  const wanted = pathFrom(folder, target);
  const page = pageAt(pages, wanted);
  if (!wanted.includes("*")) return page ? [page] : [];
  const pattern = wanted.replace(/\*\*\/?|[*.+?^${}()|[\]\\]/g, (sign) => {
    if (sign.startsWith("**")) return ".*";
    return sign === "*" ? "[^/]*" : `\\${sign}`;
  });
  return pages.filter(({ path }) => RegExp(`^${pattern}(\\.\\w+)?$`).test(path));
}
