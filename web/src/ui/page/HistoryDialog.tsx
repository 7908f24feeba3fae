import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { restore } from "../../model/restore.js";
import type { Version } from "../../model/store/database.js";
import { expire, KEPT_DAYS, versionsOf } from "../../model/store/history.js";
import { t } from "../../words/index.js";
import { type Closing, Dialog } from "./dialogs.js";
import type { Shown } from "./shown.js";

interface Item {
  at: number;
  title: string;
  detail?: string;
  restore(): unknown;
}

function List({ heading, items }: { heading: string; items: Item[] }): VNode | null {
  if (items.length === 0) return null;
  const format = new Intl.DateTimeFormat(t.tag, { dateStyle: "medium", timeStyle: "medium" });
  return (
    <section class="history" aria-label={heading}>
      <h3>{heading}</h3>
      <ul>
        {items.map((item, index) => (
          <li key={index}>
            <span>
              {item.title} <small>{format.format(item.at)}</small>
              {item.detail && <code>{item.detail}</code>}
            </span>
            <button type="button" class="outlined" onClick={item.restore}>
              {t.restore}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function HistoryDialog({ workspace, current, onClose }: Shown & Closing): VNode | null {
  const [versions, setVersions] = useState<Version[]>();
  const [isEmptying, setEmptying] = useState(false);
  useEffect(() => {
    const reading = current.flush().then(() => versionsOf(current.notebook.key));
    workspace.notices
      .attempt(t.couldNotOpen(t.history), () => reading)
      .then((found) => (found ? setVersions(found) : onClose()));
  }, []);
  if (!versions) return null;

  const closing = (explain: (cause: string) => string, action: () => unknown) => () => {
    onClose();
    return workspace.notices.attempt(explain, action);
  };
  const ofVersion = (version: Version): Item => ({
    at: version.at,
    title: t.before[version.reason],
    detail: version.path ?? version.excerpt,
    restore: closing(t.couldNotRestore, () => restore(current, version)),
  });
  const deleted = workspace.shelf.deleted.map(({ key, name, deletedAt }) => ({
    at: deletedAt,
    title: name,
    restore: closing(t.couldNotRestore, () => workspace.undelete(key)),
  }));
  const empty = closing(t.couldNotDelete, () => expire(0).then(() => workspace.flush()));
  return (
    <Dialog title={t.history} onClose={onClose}>
      <p>{t.historyExplained(KEPT_DAYS)}</p>
      <List heading={t.deletedNotebooks} items={deleted} />
      <List
        heading={t.earlierVersions}
        items={versions.filter(({ path }) => !path).map(ofVersion)}
      />
      <List heading={t.earlierFiles} items={versions.filter(({ path }) => path).map(ofVersion)} />
      {isEmptying && <p>{t.emptyingExplained}</p>}
      <button
        type="button"
        class="outlined"
        onClick={({ detail }) => detail < 2 && (isEmptying ? empty() : setEmptying(true))}
      >
        {isEmptying ? t.emptyForGood : t.emptyHistory}
      </button>
    </Dialog>
  );
}
