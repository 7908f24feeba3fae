import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Workspace } from "../model/workspace.js";
import { keepOffline } from "../offline/register.js";
import { t } from "../words/index.js";
import { Cells } from "./cell/Cells.js";
import { Banners } from "./page/Banners.js";
import { DropZone } from "./page/DropZone.js";
import { Inspector } from "./page/Inspector.js";
import { Masthead, Neighbours } from "./page/Masthead.js";
import { Notices } from "./page/Notices.js";
import { Sidebar } from "./page/Sidebar.js";
import { Toolbar } from "./page/Toolbar.js";
import "./page/page.css";
import "./page/sidebar.css";

/** Storing the site waits for Python, with whose download it would compete. */
function useOffline(started: boolean): boolean {
  const [offline, setOffline] = useState(false);
  useEffect(() => {
    if (started && !offline) keepOffline().then(setOffline);
  }, [started]);
  return offline;
}

export function App({ workspace }: { workspace: Workspace }): VNode | null {
  const [, redraw] = useState({});
  const [inspecting, setInspecting] = useState(false);
  const offline = useOffline(workspace.runner.started);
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
            {offline && t.availableOffline} {t.independent}
          </footer>
        </div>
      </div>
      <DropZone workspace={workspace} />
      <Notices workspace={workspace} />
    </>
  );
}
