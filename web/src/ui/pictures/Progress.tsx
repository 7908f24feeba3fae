import type { VNode } from "preact";
import type { PictureOf } from "../../kernel/picture.js";
import { t } from "../../words/index.js";

export function Progress({ label, done, total }: PictureOf<"progress">): VNode {
  return (
    <div class="progress">
      {label}
      {total !== null && <progress aria-label={label || t.progress} value={done} max={total} />}
      <span>{total === null ? done : `${done} / ${total}`}</span>
    </div>
  );
}
