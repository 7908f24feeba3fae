// Anybody's HTML, made safe to show: it may not run code, collect input, call on another site, or
// dress itself up as the notebook around it.
import DOMPurify from "dompurify";
import type { Bundle } from "../../kernel/output.js";
import { addressOf } from "../../model/address.js";
import { Classroom } from "../../model/classroom.js";
import { t } from "../../words/index.js";
import { imageIn } from "./media.js";

export interface Origin {
  /** The folder of the site to which addresses are relative. */
  base: string;
  attachments?: Record<string, Bundle>;
}

const TAGS = `a abbr audio b big blockquote br caption center cite code col colgroup dd del details
  div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp
  small source span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var
  video`.split(/\s+/);
const ATTRIBUTES =
  "align alt colspan data-math height href lang open rowspan src start title width".split(" ");

function resolve(address: string, base: string): URL | undefined {
  const folder = new URL(base, new URL(".", document.baseURI));
  return URL.canParse(address, folder) ? new URL(address, folder) : undefined;
}

/** Jupyter names a heading by its text, with hyphens for spaces. */
function scrollToHeading(name: string): void {
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = plain(new URLSearchParams(`name=${name}`).get("name") ?? "");
  const headings = document.querySelectorAll(".prose :is(h1, h2, h3, h4, h5, h6)");
  [...headings].find(({ textContent }) => plain(textContent) === wanted)?.scrollIntoView();
}

function mendLink(link: HTMLAnchorElement, { base }: Origin): void {
  const written = link.getAttribute("href");
  if (written === null || written.startsWith("#/")) return;
  if (written.startsWith("#")) {
    link.onclick = (event) => {
      event.preventDefault();
      scrollToHeading(written.slice(1));
    };
    return;
  }
  const url = resolve(written, base);
  const key = url && Classroom.keyAt(url);
  if (key) link.href = addressOf(key);
  // Following it in this tab would end the kernel.
  else if (url) Object.assign(link, { href: url, target: "_blank", rel: "noopener noreferrer" });
  else link.removeAttribute("href");
}

function mendImage(image: HTMLImageElement, { base, attachments = {} }: Origin): void {
  const written = image.getAttribute("src") ?? "";
  const attached = Object.keys(attachments).find((name) =>
    [name, encodeURI(name)].some((spelling) => written === `attachment:${spelling}`),
  );
  const url = resolve((attached && imageIn(attachments[attached])) || written, base);
  if (url?.protocol === "data:" || url?.origin === location.origin) {
    Object.assign(image, { src: url, alt: image.alt });
  } else if (url?.protocol.startsWith("http")) {
    const link = Object.assign(document.createElement("a"), { href: url });
    link.append(t.imageElsewhere(image.alt || url.host));
    image.replaceWith(link);
  } else {
    image.replaceWith(image.alt);
  }
}

/** Nothing plays until the reader starts it. */
function mendMedia(media: Element, { base }: Origin): void {
  if (!media.matches("source")) media.setAttribute("controls", "");
  const written = media.getAttribute("src");
  const url = written ? resolve(written, base) : undefined;
  if (url?.protocol === "data:" || url?.origin === location.origin) {
    media.setAttribute("src", url.href);
  } else {
    media.removeAttribute("src");
  }
}

export function sanitise(html: string, origin: Origin): DocumentFragment {
  // The fragment belongs to an inert document, so no image loads before it is looked at.
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS,
    ALLOWED_ATTR: ATTRIBUTES,
    ALLOWED_URI_REGEXP: /^(?:(?:https?|mailto|attachment):|[^:]*(?:[/?#]|$))/i,
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  if (!fragment) return new DocumentFragment();
  for (const image of fragment.querySelectorAll("img")) mendImage(image, origin);
  for (const media of fragment.querySelectorAll("audio, video, source")) mendMedia(media, origin);
  for (const link of fragment.querySelectorAll("a")) mendLink(link, origin);
  for (const wide of fragment.querySelectorAll("table")) wide.tabIndex = 0;
  return fragment;
}
