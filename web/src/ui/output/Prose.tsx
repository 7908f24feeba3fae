import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { t } from "../../words/index.js";
import { renderMarkdown } from "./markdown.js";
import { type Origin, sanitise } from "./sanitise.js";
import { Text } from "./Text.js";
import "./prose.css";

/** Beyond so many characters, or marks that start an element, rendering would freeze the page. */
const [MAX_CHARACTERS, MAX_MARKS] = [10_000_000, 50_000];

const isTooLarge = (text: string) =>
  text.length > MAX_CHARACTERS || text.split(/[<\n*_|[`$]|\\begin/, MAX_MARKS).length === MAX_MARKS;

function Sanitised({ html, ...origin }: Origin & { html: string }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const fragment = sanitise(html, origin);
    const formulas = [...fragment.querySelectorAll<HTMLElement>("[data-math]")];
    host.current?.replaceChildren(fragment);
    // Until then, or failing that, a formula shows as it was typed.
    if (formulas.length > 0)
      import("./typeset.js").then(({ typeset }) => formulas.forEach(typeset)).catch(() => {});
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
  const html = useMemo(() => (isTooLarge(text) ? undefined : renderMarkdown(text)), [text]);
  return html === undefined ? (
    <Text class="raw" text={text} />
  ) : (
    <Sanitised html={html} {...origin} />
  );
}
