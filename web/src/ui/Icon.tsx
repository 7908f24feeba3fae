import type { ComponentProps, VNode } from "preact";

const PATHS = {
  add: "M8 3.5v9M3.5 8h9",
  close: "M4 4l8 8M12 4l-8 8",
  delete: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  done: "M3 8.5l3.5 3.5L13 4.5",
  down: "M8 3v10M4 9l4 4 4-4",
  download: "M8 2.5v8M4.5 7l3.5 3.5L11.5 7M3 13.5h10",
  edit: "M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8z",
  expand: "M4.5 6.5L8 10l3.5-3.5",
  grid: "M2.5 2.5h11v11h-11zM2.5 8h11M8 2.5v11",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  restart: "M2.8 6.5a5.4 5.4 0 1 1 .3 3.8M2.5 2.5v4h4",
  run: "M4.5 2.8v10.4L13 8z",
  stop: "M4 4h8v8H4z",
  up: "M8 13V3M4 7l4-4 4 4",
};

type Name = keyof typeof PATHS;

export function Icon({ name }: { name: Name }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

type ButtonProps = { icon: Name; label: string } & ComponentProps<"button">;

export function IconButton({ icon, label, ...button }: ButtonProps): VNode {
  return (
    <button type="button" title={label} aria-label={label} {...button}>
      <Icon name={icon} />
    </button>
  );
}
