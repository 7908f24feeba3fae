import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const renderer = new MarkdownIt({ html: true, linkify: true });

/** Prose may not run code, collect input, or dress itself up as the notebook around it. */
function sanitised(markdown: string): DocumentFragment {
  const clean = DOMPurify.sanitize(renderer.render(markdown), {
    USE_PROFILES: { html: true },
    FORBID_TAGS: ["style", "form", "input", "button", "select", "textarea", "dialog"],
    FORBID_ATTR: ["style", "class", "id", "popover"],
    RETURN_DOM_FRAGMENT: true,
  });
  const fragment = clean ?? new DocumentFragment();
  // Following a link in this tab would end the kernel.
  for (const link of fragment.querySelectorAll("a")) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  }
  return fragment;
}

export function Prose({ markdown }: { markdown: string }): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.replaceChildren(sanitised(markdown)), [markdown]);
  return <div class="prose" ref={host} />;
}
