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
  return svg && `data:${SVG},${encodeURIComponent(withNamespace(svg).toWellFormed())}`;
}

/** An SVG that was written to stand inside HTML has none, and is no image without it. */
function withNamespace(svg: string): string {
  return /\sxmlns=/.test(svg) ? svg : svg.replace("<svg", '$& xmlns="http://www.w3.org/2000/svg"');
}

/** The size and the ground that Jupyter's metadata asks for. */
export function imageStyle(bundle: Bundle, metadata: Bundle = {}): Record<string, string> {
  const type = [...BINARY, SVG].find((type) => type in bundle) ?? SVG;
  const { width, height, needs_background } = { ...metadata, ...Object(metadata[type]) };
  const style: Record<string, string> = {};
  if (width > 0) style.width = `${width}px`;
  if (width > 0 && height > 0) style.aspectRatio = `${width} / ${height}`;
  else if (height > 0) style.height = `${height}px`;
  if (needs_background === "dark") style.background = "#000";
  return style;
}
