import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MAX_CHARACTERS, type Output, type Passage } from "../kernel/output.js";
import type { Outcome } from "../kernel/protocol.js";
import { Chart } from "./Chart.js";

function shortened(text: string): string {
  if (text.length <= MAX_CHARACTERS) return text;
  const half = MAX_CHARACTERS / 2;
  const gap = (text.length - MAX_CHARACTERS).toLocaleString("en");
  return `${text.slice(0, half)}\n… ${gap} characters left out …\n${text.slice(-half)}`;
}

/** Follows the end of the text as it grows, unless the reader has scrolled away from there. */
function Printed({ passages }: { passages: Passage[] }): VNode {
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
    <pre class="printed" ref={box}>
      {passages.map(({ stream, text }, index) => (
        <span key={index} class={stream}>
          {text.replace(/[\b\r]/g, "")}
        </span>
      ))}
    </pre>
  );
}

export function OutputView({ output, outcome }: { output: Output; outcome: Outcome }): VNode {
  return (
    <div class="output">
      {output.points.length > 0 && <Chart points={output.points} />}
      {output.clipped && <p class="clipped">Only the end of this long output is kept.</p>}
      {output.passages.length > 0 && <Printed passages={output.passages} />}
      {outcome.value !== undefined && <pre class="value">{shortened(outcome.value)}</pre>}
      {outcome.error && <pre class="error">{shortened(outcome.error.text)}</pre>}
    </div>
  );
}
