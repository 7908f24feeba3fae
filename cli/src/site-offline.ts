// Tells the service worker which files to store, and when.
import { LISTING } from "./site-listing.js";
import { type Files, hashOf } from "./site-manifest.js";
import { NOTEBOOKS } from "./site-notebooks.js";

const WORKER = "sampan-offline.js";
/** Every browser that has service workers takes the .woff2 of a font instead. */
const OLD_FONT = /^assets\/.*\.(ttf|woff)$/;
/** Readers store these only when they use them, but for the listed notebooks. */
const ON_USE = /^(notebooks\/|datasets\/|wheels\/(?!index\.json$|numpy-))/;

function filesToStore(files: Files, notebooks: Set<string>) {
  const atOnce: Record<string, string> = {};
  const onUse: Record<string, { hash: string; size: number }> = {};
  for (const [path, contents] of files) {
    if (path === WORKER || OLD_FONT.test(path)) continue;
    const hash = hashOf(contents);
    if (ON_USE.test(path) && !notebooks.has(path)) onUse[path] = { hash, size: contents.length };
    else atOnce[path] = hash;
  }
  return { files: atOnce, onUse };
}

/** The site with its version in the page, and the files to store in the service worker. */
export function forOffline(files: Files): Files {
  const listed: { path: string }[] = JSON.parse(String(files.get(LISTING))).notebooks;
  const stored = filesToStore(files, new Set(listed.map(({ path }) => NOTEBOOKS + path)));
  const version = hashOf(JSON.stringify(stored) + files.get(WORKER)).slice(0, 16);
  const hasClass = listed.length > 0 ? " data-class" : "";
  const tag = `<meta name="sampan-version" content="${version}"${hasClass} />`;
  const page = String(files.get("index.html")).replace("</head>", `  ${tag}\n  </head>`);
  stored.files["index.html"] = hashOf(page);
  const worker = `const MANIFEST = ${JSON.stringify({ version, ...stored })};\n${files.get(WORKER)}`;
  return new Map([...files, ["index.html", Buffer.from(page)], [WORKER, Buffer.from(worker)]]);
}
