import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Notebook } from "../model/notebook.js";
import { CellView, KINDS } from "./CellView.js";
import { Icon } from "./Icon.js";
import { Toolbar } from "./Toolbar.js";

function Inserter({ notebook, index }: { notebook: Notebook; index: number }): VNode {
  return (
    <div class="inserter">
      {KINDS.map(([kind, label]) => (
        <button
          key={kind}
          type="button"
          aria-label={`Add a ${label} cell`}
          onClick={() => notebook.insert(index, kind)}
        >
          <Icon name="add" />
          {label}
        </button>
      ))}
    </div>
  );
}

function NoticeBar({ notebook }: { notebook: Notebook }): VNode {
  const { notice } = notebook;
  return (
    <div role="alert">
      {notice && (
        <div class="notice">
          <span>{notice.message}</span>
          {notice.undo && (
            <button type="button" onClick={notice.undo}>
              Undo
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={() => notebook.show(undefined)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}

export function App({ notebook }: { notebook: Notebook }): VNode {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    notebook.onChange = () => redraw({});
  }, [notebook]);

  return (
    <>
      <Toolbar notebook={notebook} />
      <main>
        {notebook.cells.map((cell, index) => (
          <Fragment key={cell.id}>
            <Inserter notebook={notebook} index={index} />
            <CellView notebook={notebook} cell={cell} />
          </Fragment>
        ))}
        <Inserter notebook={notebook} index={notebook.cells.length} />
      </main>
      <footer>Edits last until you leave this page. Sampan is independent of PaddlePaddle.</footer>
      <NoticeBar notebook={notebook} />
    </>
  );
}
