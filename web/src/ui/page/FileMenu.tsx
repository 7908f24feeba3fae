import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { openNotebooks } from "../../model/intake.js";
import { t } from "../../words/index.js";
import { Icon } from "../Icon.js";
import { ShareDialog, ShortcutsDialog } from "./dialogs.js";
import { choose, downloadNotebook } from "./disk.js";
import { HistoryDialog } from "./HistoryDialog.js";
import type { Shown } from "./shown.js";

export function FileMenu({ workspace, current }: Shown): VNode {
  const { notebook } = current;
  const menu = useRef<HTMLDivElement>(null);
  const [dialog, setDialog] = useState<VNode>();
  const close = () => setDialog(undefined);

  const item = (label: string, action: () => unknown, enabled = true) => {
    // `popovertarget` would not close the menu for an item that its own action disables.
    const onClick = () => {
      menu.current?.hidePopover();
      action();
    };
    return (
      <button type="button" disabled={!enabled} onClick={onClick}>
        {label}
      </button>
    );
  };
  const share = async () =>
    setDialog(<ShareDialog link={await workspace.linkTo(current)} onClose={close} />);
  const placeBelow = (button: Element) => {
    const { left, bottom } = button.getBoundingClientRect();
    Object.assign(menu.current?.style ?? {}, { left: `${left}px`, top: `${bottom}px` });
  };

  return (
    <>
      <button type="button" popovertarget="file-menu" onClick={(e) => placeBelow(e.currentTarget)}>
        {t.file}
        <Icon name="expand" />
      </button>
      <div id="file-menu" class="menu" popover="auto" ref={menu}>
        {item(t.newNotebook, () => workspace.createEmpty())}
        {item(t.open, () => choose((files) => openNotebooks(workspace, files), ".ipynb,.md,.py"))}
        {item(t.download, () => downloadNotebook(notebook))}
        {item(t.share, () => workspace.notices.attempt(t.couldNotShare, share))}
        <hr />
        {item(t.undo, () => notebook.undo(), notebook.canUndo)}
        {item(t.redo, () => notebook.redo(), notebook.canRedo)}
        {item(`${t.history}…`, () =>
          setDialog(<HistoryDialog workspace={workspace} current={current} onClose={close} />),
        )}
        {workspace.shelf.isOwn(notebook.key)
          ? item(t.deleteNotebook, () =>
              workspace.notices.attempt(t.couldNotDelete, () => workspace.discard(current)),
            )
          : item(t.reset, () => workspace.reset(current))}
        <hr />
        {item(t.shortcuts, () => setDialog(<ShortcutsDialog onClose={close} />))}
      </div>
      {dialog}
    </>
  );
}
