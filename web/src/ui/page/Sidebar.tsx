import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { addressOf } from "../../model/address.js";
import { LESSONS } from "../../model/course.js";
import { locale, t } from "../../words/index.js";
import { Icon } from "../Icon.js";
import { Chapters } from "./Chapters.js";
import type { Shown } from "./shown.js";

/** A course of so many pages fits in a window with all its chapters open. */
const FEW_PAGES = 20;

/** Scrolls the list alone, where `scrollIntoView` would move the page too. */
function showCurrent(list: HTMLElement | null): void {
  const link = list?.querySelector("[aria-current]")?.getBoundingClientRect();
  if (!list || !link) return;
  const { top, bottom, height } = list.getBoundingClientRect();
  if (link.top < top || link.bottom > bottom) list.scrollTop += link.top - top - height / 2;
}

/** A drawer on a narrow screen. On a wide one, the style sheet keeps it open. */
export function Sidebar({ workspace, current }: Shown): VNode {
  const drawer = useRef<HTMLElement>(null);
  const close = () => drawer.current?.togglePopover(false);
  const currentKey = current.notebook.key;
  useEffect(() => showCurrent(drawer.current), [currentKey]);
  const link = (key: string, title: string) => (
    <a href={addressOf(key)} aria-current={key === currentKey ? "page" : undefined} onClick={close}>
      {title}
    </a>
  );
  const links = (notebooks: { key: string; title: string }[]) =>
    notebooks.map(({ key, title }) => <li key={key}>{link(key, title)}</li>);
  const { chapters, notebooks: taught } = workspace.shelf.classroom;
  const create = () => {
    close();
    workspace.createEmpty();
  };
  return (
    <nav
      id="sidebar"
      popover="auto"
      aria-label={t.contents}
      ref={drawer}
      onToggle={() => showCurrent(drawer.current)}
    >
      {chapters.length > 0 && (
        <>
          <h2>{t.classNotebooks}</h2>
          <Chapters
            entries={chapters}
            currentKey={currentKey}
            startsOpen={taught.length <= FEW_PAGES}
            link={link}
          />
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
