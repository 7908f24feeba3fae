import type { VNode } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import type { PictureOf } from "../../kernel/picture.js";
import { t } from "../../words/index.js";
import type { Box, Layout } from "./graph-layout.js";

type Node = PictureOf<"graph">["nodes"][number];

/** In pixels, for the style sheet's monospaced type. */
const [CHARACTER, LINE, PADDING] = [7.3, 17, 7];

function linesOf({ name, op, value, grad }: Node): [role: string, text: string][] {
  const title = [name, op].filter(Boolean).join(" = ");
  const lines = { title, amount: value, gradient: grad === null ? "" : `${t.grad} ${grad}` };
  return Object.entries(lines).filter(([, text]) => text);
}

function boxOf(node: Node): Box {
  // A Chinese character is as wide as two others.
  const lengths = linesOf(node).map(([, text]) => text.replace(/[\u2e80-\uffff]/g, "..").length);
  const width = Math.max(...lengths, 1) * CHARACTER + 3 * PADDING;
  return { width, height: lengths.length * LINE + 2 * PADDING, inputs: node.inputs };
}

export function Graph({ nodes }: PictureOf<"graph">): VNode {
  const host = useRef<HTMLElement>(null);
  const [layout, setLayout] = useState<Layout>();
  const head = useId();
  const boxes = nodes.map(boxOf);

  useEffect(() => {
    import("./graph-layout.js").then(({ place }) => {
      const across = place(boxes, "LR");
      setLayout(across.width <= (host.current?.clientWidth ?? 0) ? across : place(boxes, "TB"));
    });
  }, [nodes]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <figure class="graph" ref={host} tabIndex={0} aria-label={t.graph}>
      {layout && (
        <svg width={layout.width} height={layout.height}>
          <title>{t.graph}</title>
          <marker id={head} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="5" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {layout.arrows.map(({ from, path }, index) => (
            <path
              key={index}
              class="arrow"
              data-tracked={nodes[from].tracked}
              d={path}
              marker-end={`url(#${head})`}
            />
          ))}
          {nodes.map((node, index) => {
            const [{ x, y }, { width, height }] = [layout.centres[index], boxes[index]];
            return (
              <g
                key={index}
                class="node"
                data-tracked={node.tracked}
                transform={`translate(${x} ${y - height / 2})`}
              >
                <rect x={-width / 2} width={width} height={height} rx={node.op ? 4 : 14} />
                {linesOf(node).map(([role, text], line) => (
                  <text key={role} class={role} y={PADDING + (line + 0.75) * LINE}>
                    {text}
                  </text>
                ))}
              </g>
            );
          })}
        </svg>
      )}
    </figure>
  );
}
