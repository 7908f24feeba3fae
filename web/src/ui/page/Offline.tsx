import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { OfflineCopy } from "../../offline/copy.js";
import { t } from "../../words/index.js";

/** Says how much of the site works without a network. Storing waits until Python has `started`. */
export function Offline({ started }: { started: boolean }): VNode | null {
  const [, redraw] = useState({});
  const [copy] = useState(() => new OfflineCopy(() => redraw({})));
  useEffect(() => {
    if (started) copy.start();
  }, [started]);

  const { missing, rest } = copy;
  if (!missing || (copy.isBehind && rest !== "storing")) return null;
  if (missing.length === 0) return <p>{t.availableOffline}</p>;
  const bytes = missing.reduce((sum, { size }) => sum + size, 0);
  const size = `${Math.max(bytes / 1e6, 0.1).toFixed(1)} MB`;
  return (
    <p>
      {t.partlyOffline} {rest === "failed" && t.restNotStored}{" "}
      <button
        type="button"
        class="outlined"
        disabled={rest === "storing"}
        onClick={() => copy.storeRest()}
      >
        {rest === "storing" ? t.storingRest(size) : t.storeRest(size)}
      </button>
    </p>
  );
}
