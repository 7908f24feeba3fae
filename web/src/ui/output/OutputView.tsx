import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Display, isDisplay, type Output, type Passage } from "../../kernel/output.js";
import type { Outcome } from "../../kernel/protocol.js";
import type { Notebook } from "../../model/notebook.js";
import { t } from "../../words/index.js";
import { BundleView } from "./BundleView.js";
import { Printed, Text } from "./Text.js";
import "./output.css";

/** Passages that follow one another share a box. */
function blocksOf({ items }: Output): (Display | Passage[])[] {
  const blocks: (Display | Passage[])[] = [];
  for (const item of items) {
    const last = blocks.at(-1);
    if (isDisplay(item)) blocks.push(item);
    else if (Array.isArray(last)) last.push(item);
    else blocks.push([item]);
  }
  return blocks;
}

interface Props {
  notebook: Notebook;
  output: Output;
  outcome: Outcome;
}

export function OutputView({ notebook, output, outcome: { value, error } }: Props): VNode {
  const blocks = useMemo(() => blocksOf(output), [output]);
  return (
    <div class="output">
      {output.clipped && <p class="clipped">{t.clipped}</p>}
      {blocks.map((block, index) =>
        Array.isArray(block) ? (
          <Printed key={index} passages={block} />
        ) : (
          <BundleView key={block.key ?? block} bundle={block.bundle} notebook={notebook} />
        ),
      )}
      {value && <BundleView key={value} bundle={value} notebook={notebook} />}
      {error && <Text class="error" text={error.text} />}
    </div>
  );
}
