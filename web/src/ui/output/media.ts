// Reads the forms of a bundle, which may come from anybody's file.
import type { Bundle } from "../../kernel/output.js";

const BINARY = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const SVG = "image/svg+xml";

/** Jupyter writes a text whole, or as a list of its lines. */
export function textIn(bundle: Bundle, type: string): string | undefined {
  const lines = [bundle[type]].flat();
  return lines.every((line) => typeof line === "string") ? lines.join("") : undefined;
}

/** An address for an `img`, inside which even an SVG can run and fetch nothing. */
export function imageIn(bundle: Bundle): string | undefined {
  for (const type of BINARY) {
    const base64 = textIn(bundle, type);
    if (base64) return `data:${type};base64,${base64}`;
  }
  const svg = textIn(bundle, SVG);
  return svg && `data:${SVG},${encodeURIComponent(svg.toWellFormed())}`;
}
