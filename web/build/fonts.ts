import type { Plugin } from "vite";

/** KaTeX has each font in three formats, and a site would store them all for offline use. */
export const woff2Only: Plugin = {
  name: "woff2-only",
  enforce: "pre",
  transform: {
    filter: { id: /katex\.min\.css$/ },
    handler: (css) => css.replace(/,url\([^)]+\) format\("(?:woff|truetype)"\)/g, ""),
  },
};
