import type { Autosave } from "../../model/autosave.js";
import type { Workspace } from "../../model/workspace.js";

/** A workspace, and the notebook that is open in it. */
export interface Shown {
  workspace: Workspace;
  current: Autosave;
}
