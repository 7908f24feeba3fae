import { type Files, hashOf } from "./site-manifest.js";

const WORKER = "sampan-offline.js";
/** Every browser that has service workers takes the .woff2 of a font instead. */
const OLD_FONT = /^assets\/.*\.(ttf|woff)$/;

function hashesToStore(files: Files): Record<string, string> {
  const stored = [...files].filter(([path]) => path !== WORKER && !OLD_FONT.test(path));
  return Object.fromEntries(stored.map(([path, contents]) => [path, hashOf(contents)]));
}

/** The site with its version in the page, and the files to store in the service worker. */
export function forOffline(files: Files): Files {
  const hashes = hashesToStore(files);
  const version = hashOf(JSON.stringify(hashes) + files.get(WORKER)).slice(0, 16);
  const tag = `<meta name="sampan-version" content="${version}" />`;
  const page = String(files.get("index.html")).replace("</head>", `  ${tag}\n  </head>`);
  const manifest = { version, files: { ...hashes, "index.html": hashOf(page) } };
  const worker = `const MANIFEST = ${JSON.stringify(manifest)};\n${files.get(WORKER)}`;
  return new Map([...files, ["index.html", Buffer.from(page)], [WORKER, Buffer.from(worker)]]);
}
