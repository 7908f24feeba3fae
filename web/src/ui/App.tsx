import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Workspace } from "../model/workspace.js";
import { t } from "../words/index.js";
import { Cells } from "./cell/Cells.js";
import { Banners } from "./page/Banners.js";
import { DropZone } from "./page/DropZone.js";
import { Inspector } from "./page/Inspector.js";
import { Masthead, Neighbours } from "./page/Masthead.js";
import { Notices } from "./page/Notices.js";
import { Offline } from "./page/Offline.js";
import { Sidebar } from "./page/Sidebar.js";
import { Toolbar } from "./page/Toolbar.js";
import "./page/page.css";
import "./page/sidebar.css";

export function App({ workspace }: { workspace: Workspace }): VNode | null {
  const [, redraw] = useState({});
  const [inspecting, setInspecting] = useState(false);
  const { current } = workspace;

  useLayoutEffect(() => {
    workspace.changed = () => redraw({});
  }, [workspace]);
  useLayoutEffect(() => {
    document.documentElement.lang = t.tag;
    document.title = `${current?.notebook.name} · Sampan`;
  }, [t, current?.notebook.name]);
  useLayoutEffect(() => void scrollTo(0, 0), [current]);

  if (!current) return null;
  const { notebook } = current;
  const shown = { workspace, current };
  return (
    <>
      <button type="button" class="skip" onClick={() => notebook.focus(notebook.cells[0])}>
        {t.skipToCells}
      </button>
      <Toolbar {...shown} inspecting={inspecting} onInspect={setInspecting} />
      <div class="columns">
        <Sidebar {...shown} />
        {inspecting && <Inspector {...shown} onClose={() => setInspecting(false)} />}
        <div class="sheet">
          <main>
            <Masthead {...shown} />
            <Banners {...shown} />
            <Cells key={current} notebook={notebook} />
            <Neighbours {...shown} />
          </main>
          <footer>
            <Offline started={workspace.runner.started} />
            {t.independent}
          </footer>
        </div>
      </div>
      <DropZone workspace={workspace} />
      <Notices workspace={workspace} />
    </>
  );
}
