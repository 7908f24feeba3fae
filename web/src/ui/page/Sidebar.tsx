import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { addressOf } from "../../model/address.js";
import { LESSONS } from "../../model/course.js";
import { locale, t } from "../../words/index.js";
import { Icon } from "../Icon.js";
import type { Shown } from "./shown.js";

/** A drawer on a narrow screen. On a wide one, the style sheet keeps it open. */
export function Sidebar({ workspace, current }: Shown): VNode {
  const drawer = useRef<HTMLElement>(null);
  const close = () => drawer.current?.togglePopover(false);
  const links = (notebooks: { key: string; title: string }[]) =>
    notebooks.map(({ key, title }) => (
      <li key={key}>
        <a
          href={addressOf(key)}
          aria-current={key === current.notebook.key ? "page" : undefined}
          onClick={close}
        >
          {title}
        </a>
      </li>
    ));
  const taught = workspace.shelf.classroom.notebooks;
  const create = () => {
    close();
    workspace.createEmpty();
  };
  return (
    <nav id="sidebar" popover="auto" aria-label={t.contents} ref={drawer}>
      {taught.length > 0 && (
        <>
          <h2>{t.classNotebooks}</h2>
          <ul>{links(taught)}</ul>
        </>
      )}
      <h2>{t.course}</h2>
      <ol>{links(LESSONS.map(({ key, title }) => ({ key, title: title[locale] })))}</ol>
      <h2>{t.ownNotebooks}</h2>
      <ul>
        {links(workspace.shelf.own)}
        <li>
          <button type="button" onClick={create}>
            <Icon name="add" />
            {t.newNotebook}
          </button>
        </li>
      </ul>
    </nav>
  );
}
