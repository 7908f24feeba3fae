// Paths within a course, which have "/" between their parts. That of a folder ends in one.

/** The folder of a path, with its slash. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** The way from a folder to a path, both given from the root. */
export function relativeTo(folder: string, path: string): string {
  if (path.startsWith(folder)) return path.slice(folder.length);
  return `../${relativeTo(folderOf(folder.slice(0, -1)), path)}`;
}

export const encodePath = (path: string) => path.split("/").map(encodeURIComponent).join("/");

/** Where an address that is written in a folder leads. */
export function pathFrom(folder: string, address: string): string {
  const parts: string[] = [];
  for (const part of (folder + address).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** A book's links name a page by its source, by the HTML that is built from it, or with no ending. */
const stemOf = (path: string) => path.replace(/\.(ipynb|md|py|html?)$|\/$/i, "");

/** The page that introduces a folder. */
export function indexOf<Page extends { path: string }>(pages: Page[], folder: string) {
  const named = (name: string) =>
    pages.find(
      ({ path }) =>
        path.startsWith(folder) && stemOf(path.slice(folder.length)).toLowerCase() === name,
    );
  return named("index") ?? named("readme");
}

/** The page that a link to this path means. */
export function pageAt<Page extends { path: string }>(pages: Page[], wanted: string) {
  const exact = pages.find(({ path }) => path === wanted);
  if (exact || /\.py$/i.test(wanted)) return exact;
  const stem = stemOf(wanted);
  return pages.find(({ path }) => stemOf(path) === stem) ?? indexOf(pages, stem && `${stem}/`);
}
