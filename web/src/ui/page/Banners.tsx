// What holds for the open notebook until the reader acts on it.
import type { VNode } from "preact";
import { CLASS } from "../../model/classroom.js";
import type { Notice } from "../../model/notices.js";
import { t } from "../../words/index.js";
import type { Shown } from "./shown.js";

function* bannersOf({ workspace, current }: Shown): Generator<Notice> {
  const { shelf } = workspace;
  const { notebook, folder } = current;
  const banner = (message: string, label: string, run: () => unknown) => ({
    message,
    action: { label, run },
  });
  if (shelf.isDeleted(notebook.key)) {
    yield banner(t.isDeleted, t.restore, () => workspace.undelete(notebook.key));
  }
  if (!current.trusted) yield banner(t.isUntrusted, t.trust, () => workspace.trust(current));
  if (workspace.isOutdated) {
    yield banner(t.isOutdated, t.takeNewEdition, () => workspace.takeNewEdition(current));
  }
  if (notebook.key.startsWith(CLASS)) {
    const former = !current.revision && shelf.formerly(notebook.name);
    if (shelf.isOwn(notebook.key)) yield { message: t.isWithdrawn };
    else if (former)
      yield banner(t.wasRenamed, t.openEarlierWork, () => workspace.goTo(former.key));
  }
  const hiding = [...folder.own.keys()].filter((path) => folder.taught.has(path));
  if (hiding.length > 0) {
    const remove = () => folder.change(hiding.map((path) => ({ path })));
    yield banner(t.hidesClassFiles(hiding), t.useClassFiles, remove);
  }
}

export function Banners(shown: Shown): VNode {
  return (
    <>
      {Array.from(bannersOf(shown), ({ message, action }) => (
        <div key={message} class="banner" role="note">
          <span>{message}</span>
          {action && (
            <button type="button" class="outlined" onClick={action.run}>
              {action.label}
            </button>
          )}
        </div>
      ))}
    </>
  );
}
