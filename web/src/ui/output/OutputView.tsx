import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Display, isDisplay, type Output, type Passage } from "../../kernel/output.js";
import { PICTURE } from "../../kernel/picture.js";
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

/**
 * A picture has state of its own. Any other display reuses the element at its place, so that an
 * animation's frame stays until the next is decoded.
 */
const keyOf = (display: Display, index: number) =>
  display.key ?? (PICTURE in display.bundle ? display : index);

interface Props {
  notebook: Notebook;
  output: Output;
  outcome: Outcome;
}

export function OutputView({ notebook, output, outcome }: Props): VNode {
  const { value, metadata, error } = outcome;
  const blocks = useMemo(() => blocksOf(output), [output]);
  return (
    <div class="output">
      {output.clipped && <p class="clipped">{t.clipped}</p>}
      {blocks.map((block, index) =>
        Array.isArray(block) ? (
          <Printed key={index} passages={block} />
        ) : (
          <BundleView key={keyOf(block, index)} display={block} notebook={notebook} />
        ),
      )}
      {value && (
        <BundleView key={value} display={{ bundle: value, metadata }} notebook={notebook} />
      )}
      {error && <Text class="error" text={error.text} />}
    </div>
  );
}
