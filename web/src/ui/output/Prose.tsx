import MarkdownIt from "markdown-it";
import markdownMath from "markdown-it-math/no-default-renderer";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { t } from "../../words/index.js";
import { type Origin, sanitise } from "./sanitise.js";
import { Text } from "./Text.js";
import "./prose.css";

/** Beyond so many characters, or marks that start an element, rendering would freeze the page. */
const [MAX_CHARACTERS, MAX_MARKS] = [10_000_000, 50_000];
const MAX_FORMULA = 10_000;

const renderer = new MarkdownIt({ html: true, linkify: true });
const formula = (tag: string) => (tex: string) =>
  `<${tag} data-math>${renderer.utils.escapeHtml(tex)}</${tag}>`;
renderer.use(markdownMath, { inlineRenderer: formula("span"), blockRenderer: formula("div") });

const isTooLarge = (text: string) =>
  text.length > MAX_CHARACTERS || text.split(/[<\n*_|[`$]/, MAX_MARKS).length === MAX_MARKS;

async function typeset(formulas: HTMLElement[]): Promise<void> {
  const { default: katex } = await import("katex");
  for (const element of formulas) {
    const { textContent: tex, localName } = element;
    if (tex.length > MAX_FORMULA) continue;
    const displayMode = localName === "div";
    if (displayMode) element.tabIndex = 0;
    katex.render(tex, element, {
      displayMode,
      output: "mathml",
      throwOnError: false,
      strict: false,
    });
  }
}

function Sanitised({ html, ...origin }: Origin & { html: string }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const fragment = sanitise(html, origin);
    const formulas = [...fragment.querySelectorAll<HTMLElement>("[data-math]")];
    host.current?.replaceChildren(fragment);
    // Until then, or failing that, a formula shows as it was typed.
    if (formulas.length > 0) typeset(formulas).catch(() => {});
  }, [html, t]);
  return <div class="prose" ref={host} />;
}

export function Html({ text, ...origin }: Origin & { text: string }): VNode {
  return isTooLarge(text) ? (
    <Text class="raw" text={text} />
  ) : (
    <Sanitised html={text} {...origin} />
  );
}

export function Markdown({ text, ...origin }: Origin & { text: string }): VNode {
  const html = useMemo(() => (isTooLarge(text) ? undefined : renderer.render(text)), [text]);
  return html === undefined ? (
    <Text class="raw" text={text} />
  ) : (
    <Sanitised html={html} {...origin} />
  );
}
