// KaTeX and its fonts, which load when a page first has a formula.
import katex from "katex";
import { MAX_FORMULA } from "./markdown.js";
import "katex/dist/katex.min.css";

/** Replaces the TeX in an element by its formula. */
export function typeset(element: HTMLElement): void {
  const tex = element.textContent;
  if (tex.length > MAX_FORMULA) return;
  const displayMode = element.dataset.math === "display";
  if (displayMode) element.tabIndex = 0;
  katex.render(tex, element, { displayMode, throwOnError: false, strict: false, maxSize: 100 });
}
