import type { VNode } from "preact";
import type { Notebook } from "../model/notebook.js";
import type { Status } from "../model/runner.js";
import { Icon } from "./Icon.js";

const STATUS: Record<Status, string> = {
  loading: "Loading Python…",
  ready: "Ready",
  running: "Running…",
  stopping: "Stopping…",
  failed: "Not started",
};

export function Toolbar({ notebook }: { notebook: Notebook }): VNode {
  const { runner } = notebook;
  return (
    <header data-status={runner.status}>
      <div class="toolbar">
        <span class="brand">
          <img src="icon.svg" alt="" />
          Sampan
        </span>
        <span class="status" role="status">
          {STATUS[runner.status]}
        </span>
        <label class="switch" title="Scalars have shape [1], as most older tutorials expect">
          <input
            type="checkbox"
            checked={runner.dialect === 2}
            onChange={(event) => runner.setDialect(event.currentTarget.checked ? 2 : 3)}
          />
          Paddle 2
        </label>
        <div class="controls">
          <button
            type="button"
            onClick={() => runner.restart("Restarted: all variables are gone.")}
          >
            <Icon name="restart" />
            Restart
          </button>
          <button type="button" disabled={!runner.canStop} onClick={() => runner.stop()}>
            <Icon name="stop" />
            Stop
          </button>
          <button type="button" class="primary" onClick={() => notebook.runAll()}>
            <Icon name="run" />
            Run All
          </button>
        </div>
      </div>
    </header>
  );
}
