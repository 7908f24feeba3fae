/** A browser's console calls no method of what it shows, unless custom formatters are turned on. */
import { Tensor } from "./tensor.js";

declare global {
  var devtoolsFormatters: object[] | undefined;
}

export function showInDevTools(): void {
  if ("process" in globalThis) return;
  globalThis.devtoolsFormatters ??= [];
  globalThis.devtoolsFormatters.push({
    header: (value: unknown) =>
      value instanceof Tensor && !value.disposed
        ? ["div", { style: "white-space: pre" }, String(value)]
        : null,
    hasBody: () => false,
  });
}
