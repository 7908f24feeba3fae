import type { VNode } from "preact";
import { t } from "../../words/index.js";
import { IconButton } from "../Icon.js";
import { downloadNotebook } from "./disk.js";
import type { Shown } from "./shown.js";

/** A failure to save cannot be dismissed. It goes when a save succeeds. */
export function Notices({ workspace, current }: Shown): VNode {
  const { notice } = workspace;
  return (
    <div class="notices" role="alert">
      {notice && (
        <div class="notice">
          <span>{notice.message}</span>
          {notice.undo && (
            <button type="button" onClick={notice.undo}>
              {t.undo}
            </button>
          )}
          <IconButton icon="close" label={t.dismiss} onClick={() => workspace.show(undefined)} />
        </div>
      )}
      {current.failure && (
        <div class="notice unsaved">
          <span>{current.failure}</span>
          <button type="button" onClick={() => downloadNotebook(current.notebook)}>
            {t.download}
          </button>
        </div>
      )}
    </div>
  );
}
