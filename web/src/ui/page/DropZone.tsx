import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { receive } from "../../model/intake.js";
import type { Workspace } from "../../model/workspace.js";
import { t } from "../../words/index.js";
import { filesIn } from "./disk.js";

/** Takes files that are dropped anywhere, before an editor can paste them as text. */
export function DropZone({ workspace }: { workspace: Workspace }): VNode | null {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      setHovering(event.type === "dragover" || (event.type !== "drop" && !!event.relatedTarget));
      if (event.type === "drop") receive(workspace, filesIn(event.dataTransfer));
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [workspace]);
  return hovering ? <div class="drop-zone">{t.dropHere}</div> : null;
}
