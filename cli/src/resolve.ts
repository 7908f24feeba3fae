// Module hooks that let a program import "sampan" from any folder.
import type { InitializeHook, ResolveHook } from "node:module";

let entry: string;

export const initialize: InitializeHook<string> = (url) => {
  entry = url;
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  // From here, "sampan" is the enclosing package, and goes through its own `exports`.
  if (/^sampan(\/|$)/.test(specifier)) {
    return next(specifier, { ...context, parentURL: import.meta.url });
  }
  const resolved = await next(specifier, context);
  // The program is an ES module, whatever a package.json near it says.
  return resolved.url === entry ? { ...resolved, format: "module" } : resolved;
};
