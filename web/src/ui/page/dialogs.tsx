import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../words/index.js";
import { shortcuts } from "../cell/keys.js";
import { IconButton } from "../Icon.js";

export interface Closing {
  onClose(): void;
}

export function Dialog(props: Closing & { title: string; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <div class="titled">
        <h2>{props.title}</h2>
        <IconButton icon="close" label={t.close} onClick={() => dialog.current?.close()} />
      </div>
      {props.children}
    </dialog>
  );
}

export function ShareDialog({ link, onClose }: Closing & { link: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [label, setLabel] = useState(t.copy);
  async function copy(): Promise<void> {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      setLabel(t.copied);
    } catch {
      // A page served over plain HTTP has no clipboard.
      setLabel(t.copyByHand);
    }
  }
  return (
    <Dialog title={t.share.replace("…", "")} onClose={onClose}>
      <p>{t.linkExplained}</p>
      <div class="share">
        <input ref={field} aria-label={t.link} readOnly value={link} />
        <button type="button" class="primary" autofocus onClick={copy}>
          {label}
        </button>
      </div>
    </Dialog>
  );
}

export function ShortcutsDialog({ onClose }: Closing): VNode {
  return (
    <Dialog title={t.shortcuts} onClose={onClose}>
      {shortcuts().map(([where, rows]) => (
        <table key={where} class="shortcuts">
          <caption>{where}</caption>
          <tbody>
            {rows.map(([keys, effect]) => (
              <tr key={effect}>
                <th scope="row">{effect}</th>
                <td>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </Dialog>
  );
}
