// Ties a workspace to the browser's window, and draws it.
import { render } from "preact";
import type { Runner } from "../model/runner.js";
import { Workspace } from "../model/workspace.js";
import { App } from "./App.js";
import "./theme.css";
import "./base.css";

export async function start(runner: Runner): Promise<void> {
  const workspace = new Workspace(runner);
  await workspace.start();

  addEventListener("hashchange", () => workspace.followAddress());
  // The address may have changed while the first notebook was opening.
  await workspace.followAddress();
  addEventListener("focus", () => workspace.catchUp());
  addEventListener("blur", () => workspace.flush());
  document.addEventListener("visibilitychange", () =>
    document.hidden ? workspace.flush() : workspace.catchUp(),
  );
  addEventListener("beforeunload", (event) => {
    workspace.flush();
    if (workspace.hasUnsavedWork) event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    workspace.flush();
  });
  for (const move of ["wheel", "pointerdown", "keydown"]) {
    const stopFollowing = () => {
      if (workspace.current) workspace.current.notebook.following = false;
    };
    addEventListener(move, stopFollowing, { capture: true, passive: true });
  }
  render(<App workspace={workspace} />, document.body);
}
