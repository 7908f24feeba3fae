// What the Python code of a course imports.
import { posix } from "node:path";

const IMPORT = /(?:^|;)[ \t]*(?:from[ \t]+(\S+)[ \t]+import\b|import[ \t]+([^#;\r\n]+))/gm;
const DOTTED = /^[\p{L}_][\p{L}\p{N}_.]*$/u;

/** Dotted names. Relative imports are left out. */
export function importsOf(code: string): string[] {
  return Array.from(code.matchAll(IMPORT), ([, from, list]) => (from ?? list).split(","))
    .flat()
    .map((clause) => clause.trim().split(/\s/)[0])
    .filter((name) => DOTTED.test(name));
}

/** Each Python file, with each name by which code could import it, given a fitting `sys.path`. */
export function modulesAmong(paths: string[]): { path: string; name: string }[] {
  const packages = new Set(paths.filter(isInit).map(posix.dirname));
  return paths
    .filter((path) => path.endsWith(".py"))
    .flatMap((path) => {
      const parts = path.replace(/(\/__init__)?\.py$/, "").split("/");
      return parts.flatMap((_, start) =>
        packages.has(parts.slice(0, start).join("/"))
          ? []
          : { path, name: parts.slice(start).join(".") },
      );
    });
}

const isInit = (path: string) => path.endsWith("/__init__.py");
