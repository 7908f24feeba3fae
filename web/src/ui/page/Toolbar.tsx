import type { VNode } from "preact";
import { t } from "../../words/index.js";
import { Icon, IconButton } from "../Icon.js";
import { FileMenu } from "./FileMenu.js";
import type { Shown } from "./shown.js";
import "./toolbar.css";

interface Props extends Shown {
  inspecting: boolean;
  onInspect(inspecting: boolean): void;
}

export function Toolbar({ workspace, current, inspecting, onInspect }: Props): VNode {
  const { notebook } = current;
  const { runner } = workspace;
  const { gpu } = runner;
  const adapter = gpu.name && (gpu.isSoftware ? t.softwareAdapter(gpu.name) : gpu.name);
  const other = t.otherLanguage;
  const status = runner.installing ? t.loadingPackage(runner.installing) : t.status[runner.status];
  return (
    <header data-status={runner.status}>
      <div class="places">
        <IconButton icon="menu" label={t.contents} class="drawer-button" popovertarget="sidebar" />
        <span class="brand">
          <img src="icon.svg" alt="" />
          <span>Sampan</span>
        </span>
        <FileMenu workspace={workspace} current={current} />
        <span class="status" role="status">
          {status}
        </span>
        <button type="button" lang={other.tag} onClick={() => workspace.setLocale(other.locale)}>
          {other.name}
        </button>
        <IconButton
          icon="grid"
          label={t.inspector}
          aria-expanded={inspecting}
          onClick={() => onInspect(!inspecting)}
        />
      </div>
      <div class="controls">
        <label class="switch" title={t.dialectTip}>
          <input
            type="checkbox"
            checked={notebook.dialect === 2}
            onChange={(event) => notebook.setDialect(event.currentTarget.checked ? 2 : 3)}
          />
          Paddle 2
        </label>
        <label class="switch" title={adapter ?? t.gpuTip}>
          <input
            type="checkbox"
            checked={notebook.wantsGpu || adapter !== undefined}
            onChange={(event) => notebook.setGpu(event.currentTarget.checked)}
          />
          GPU
          {(adapter ?? gpu.problem) && <span class="adapter">{adapter ?? t.unavailable}</span>}
        </label>
        <button type="button" class="outlined" onClick={() => runner.restart(t.restarted)}>
          <Icon name="restart" />
          {t.restart}
        </button>
        <button
          type="button"
          class="outlined"
          disabled={!runner.canStop}
          onClick={() => runner.stop()}
        >
          <Icon name="stop" />
          {t.stop}
        </button>
        <button type="button" class="primary" onClick={() => notebook.runAll()}>
          <Icon name="run" />
          {t.runAll}
        </button>
      </div>
      {(runner.status === "loading" || runner.installing) && (
        <progress class="loading" aria-label={status} value={runner.progress} />
      )}
    </header>
  );
}
