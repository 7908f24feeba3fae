// Numbers a page's figures, tables and equations, and turns references into text and links.
import { encodePath, folderOf, pageAt, pathFrom, relativeTo } from "../paths.js";
import { plainText } from "./headings.js";
import { pagesNamed, type TocItem } from "./toc.js";

export interface Label {
  name: string;
  /** A heading's text, or a number such as "Fig. 2". */
  text: string;
  isHeading: boolean;
}

export interface CoursePage {
  path: string;
  title: string;
  labels?: Label[];
}

/** The course around a page. */
export interface Setting {
  path: string;
  pages: CoursePage[];
  /** The folder of the page's book, at which addresses that begin with "/" start. */
  root: string;
}

const WORDS = {
  en: { figure: "Fig. #", table: "Table #", equation: "(#)" },
  zh: { figure: "图#", table: "表#", equation: "(#)" },
};

const link = (text: string, address: string) =>
  `[${text.replace(/[[\]]/g, "\\$&")}](${address.replaceAll("(", "%28").replaceAll(")", "%29")})`;

export class References {
  readonly labels: Label[] = [];
  readonly #counts = { figure: 0, table: 0, equation: 0 };
  readonly #words: (typeof WORDS)["en"];
  readonly #folder: string;
  readonly #root: string;
  readonly #pages: CoursePage[];

  /** Numbers are written in the language of the page's `text`, whatever the reader's is. */
  constructor(text: string, { path, pages, root }: Setting) {
    const chinese = text.match(/\p{Script=Han}/gu)?.length ?? 0;
    this.#words = chinese > text.length / 50 ? WORDS.zh : WORDS.en;
    [this.#folder, this.#root, this.#pages] = [folderOf(path), root, pages];
  }

  heading(name: string, text: string): void {
    this.labels.push({ name, text, isHeading: true });
  }

  /** Gives the next number of its kind. */
  number(kind: keyof (typeof WORDS)["en"], name: string): string {
    const text = this.#words[kind].replace("#", String(++this.#counts[kind]));
    this.labels.push({ name, text, isHeading: false });
    return text;
  }

  /** An image over its caption. One with a name has a number. */
  figure(address: string, options: Record<string, unknown>, caption = ""): string {
    const { name, alt = plainText(caption) } = options;
    const src = address.startsWith("/") ? this.#addressOf(this.#pathOf(address)) : address;
    const size = ["width", "height"]
      .map((side) => [side, /^\d+(?:%|(?=px$|$))/.exec(String(options[side]))])
      .map(([side, length]) => (length ? ` ${side}="${length}"` : ""));
    const quoted = (text: unknown) => `"${String(text).replace(/["<>$\s]+/g, " ")}"`;
    const number = name ? `**${this.number("figure", String(name))}** ` : "";
    return `\n<img src=${quoted(src)} alt=${quoted(alt)}${size.join("")}>\n\n${number}${caption}\n`;
  }

  /** A table of contents as a list of links. */
  list({ title: caption, children = [] }: TocItem): string {
    const items = children.flatMap(({ target = "", title }) => {
      const pages = pagesNamed(this.#pages, this.#folder, target);
      const links = pages.map((page) => link(title ?? page.title, this.#addressOf(page.path)));
      if (links.length > 0) return links;
      return /^https?:/.test(target) ? link(title ?? target, target) : (title ?? target);
    });
    return `\n${caption ? `**${caption}**\n\n` : ""}${items.map((x) => `- ${x}\n`).join("")}`;
  }

  /** Markdown for a reference to a label or a page, if there is one of this name. */
  to(name: string, title?: string): string | undefined {
    const isNamed = (label: Label) => label.name.toLowerCase() === name.toLowerCase();
    const fill = ({ text }: Label) =>
      title?.replace(/%s|\{number\}/, /\d+/.exec(text)?.[0] ?? text).replace("{name}", text);
    const here = this.labels.find(isNamed);
    if (here?.isHeading) return link(fill(here) ?? here.text, `#${encodeURIComponent(here.text)}`);
    if (here) return fill(here) ?? here.text;
    for (const page of this.#pages) {
      const label = page.labels?.find(isNamed);
      if (!label) continue;
      const text = label.isHeading ? label.text : `${page.title} ${label.text}`;
      return link(fill(label) ?? text, this.#addressOf(page.path));
    }
    const page = pageAt(this.#pages, this.#pathOf(name));
    return page && link(title ?? page.title, this.#addressOf(page.path));
  }

  #pathOf(address: string): string {
    return pathFrom(address.startsWith("/") ? this.#root : this.#folder, address);
  }

  #addressOf(path: string): string {
    return encodePath(relativeTo(this.#folder, path));
  }
}
