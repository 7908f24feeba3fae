import type { VNode } from "preact";
import type { Autosave } from "../../model/autosave.js";
import type { Workspace } from "../../model/workspace.js";
import { t } from "../../words/index.js";
import { IconButton } from "../Icon.js";
import { downloadNotebook } from "./disk.js";

/** A failure to save cannot be dismissed. It goes when a save succeeds. */
function Failures({ autosave: { notebook, folder, failure } }: { autosave: Autosave }): VNode {
  return (
    <>
      {failure && (
        <div class="notice unsaved">
          <span>{t.notebookNotSaved(notebook.name, failure)}</span>
          <button type="button" onClick={() => downloadNotebook(notebook)}>
            {t.download}
          </button>
        </div>
      )}
      {folder.failure && (
        <div class="notice unsaved">
          <span>{t.inNotebook(notebook.name, folder.failure)}</span>
        </div>
      )}
    </>
  );
}

export function Notices({ workspace: { notices, shelf } }: { workspace: Workspace }): VNode {
  return (
    <div class="notices" role="alert">
      {notices.all.map((notice) => (
        <div key={notice} class="notice">
          <span>{notice.message}</span>
          {notice.action && (
            <button
              type="button"
              onClick={() => {
                notices.dismiss(notice);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </button>
          )}
          <IconButton icon="close" label={t.dismiss} onClick={() => notices.dismiss(notice)} />
        </div>
      ))}
      {Array.from(shelf.inMemory, (autosave) => (
        <Failures key={autosave} autosave={autosave} />
      ))}
    </div>
  );
}
