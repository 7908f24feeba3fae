// The class's table of contents, whose chapters fold.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Entry } from "../../formats/listing.js";
import { CLASS } from "../../model/classroom.js";
import { t } from "../../words/index.js";
import { Icon, IconButton } from "../Icon.js";

interface Props {
  currentKey: string;
  startsOpen: boolean;
  link(key: string, title: string): VNode;
}

const holds = ({ path, children = [] }: Entry, key: string): boolean =>
  CLASS + path === key || children.some((child) => holds(child, key));

/** It opens as the reader comes to one of its pages, and folds only when asked to. */
function Chapter({ entry, ...props }: Props & { entry: Entry }): VNode {
  const { title, path, children = [] } = entry;
  const isCurrent = holds(entry, props.currentKey);
  const [isOpen, setOpen] = useState(isCurrent || props.startsOpen);
  useLayoutEffect(() => {
    if (isCurrent) setOpen(true);
  }, [props.currentKey]);
  const toggle = { "aria-expanded": isOpen, onClick: () => setOpen(!isOpen) };
  return (
    <>
      <div class="chapter">
        {path === undefined ? (
          <button type="button" {...toggle}>
            {title}
            <Icon name="expand" />
          </button>
        ) : (
          <>
            {props.link(CLASS + path, title)}
            <IconButton icon="expand" label={t.pagesOf(title)} {...toggle} />
          </>
        )}
      </div>
      {isOpen && <Chapters entries={children} {...props} />}
    </>
  );
}

export function Chapters({ entries, ...props }: Props & { entries: Entry[] }): VNode {
  return (
    <ul>
      {entries.map((entry) => (
        <li key={entry}>
          {entry.children ? (
            <Chapter entry={entry} {...props} />
          ) : (
            props.link(CLASS + entry.path, entry.title)
          )}
        </li>
      ))}
    </ul>
  );
}
