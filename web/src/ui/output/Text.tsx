// Text from a program, which is never anything but text.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
import Anser from "anser";
import type { ComponentChild, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_CHARACTERS, type Passage } from "../../kernel/output.js";
import { t } from "../../words/index.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes are made of them.
const ALL_BUT_COLOURS = /\x1b\[[\d;?]*[A-Za-ln-z]|[\b\r]/g;

/** A terminal's colours are mixed with the theme's, so that they can be read on either ground. */
function coloured(text: string): ComponentChild[] {
  const runs = Anser.ansiToJson(text.replace(ALL_BUT_COLOURS, ""), { remove_empty: true });
  return runs.map(({ content, fg, bg, decorations }, index) => {
    if (!fg && !bg && decorations.length === 0) return content;
    const style = {
      color: fg ? `color-mix(in oklab, rgb(${fg}) 45%, var(--text))` : undefined,
      background: bg ? `rgb(${bg}, 0.25)` : undefined,
      fontWeight: decorations.includes("bold") ? "bold" : undefined,
      fontStyle: decorations.includes("italic") ? "italic" : undefined,
      textDecoration: decorations.includes("underline") ? "underline" : undefined,
    };
    return (
      <span key={index} style={style}>
        {content}
      </span>
    );
  });
}

function shortened(text: string): string {
  if (text.length <= MAX_CHARACTERS) return text;
  const half = MAX_CHARACTERS / 2;
  return [text.slice(0, half), t.leftOut(text.length - 2 * half), text.slice(-half)].join("\n");
}

export function Text({ text, ...pre }: { text: string; class: string; hidden?: boolean }): VNode {
  return (
    <pre tabIndex={0} {...pre}>
      {coloured(shortened(text))}
    </pre>
  );
}

/** Follows the end of the text as it grows, unless the reader has scrolled away from there. */
export function Printed({ passages }: { passages: Passage[] }): VNode {
  const box = useRef<HTMLPreElement>(null);
  const lastEnd = useRef(0);
  useLayoutEffect(() => {
    const pre = box.current;
    if (!pre) return;
    const end = pre.scrollHeight - pre.clientHeight;
    if (pre.scrollTop >= lastEnd.current - 2) pre.scrollTop = end;
    lastEnd.current = end;
  }, [passages]);

  return (
    <pre class="printed" tabIndex={0} ref={box}>
      {passages.map(({ stream, text }, index) => (
        <span key={index} class={stream}>
          {coloured(text)}
        </span>
      ))}
    </pre>
  );
}
