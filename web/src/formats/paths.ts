// Paths within a course, which have "/" between their parts. That of a folder ends in one.

/** The folder of a path, with its slash. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** The way from a folder to a path, both given from the root. */
export function relativeTo(folder: string, path: string): string {
  if (path.startsWith(folder)) return path.slice(folder.length);
  return `../${relativeTo(folderOf(folder.slice(0, -1)), path)}`;
}

export const encodePath = (path: string) => path.split("/").map(encodeURIComponent).join("/");
