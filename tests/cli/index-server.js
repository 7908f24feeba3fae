// A package index of tiny packages. It has a thread of its own, since commands block the test's.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";

async function zip(files) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  for (const [name, text] of Object.entries(files)) await writer.add(name, new TextReader(text));
  return writer.close();
}

/** A module that knows its version, and runs `code`. */
export async function wheel(name, version, { requires = [], code = "", ...more } = {}) {
  const metadata = [`Name: ${name}`, `Version: ${version}`];
  const bytes = await zip({
    [`${name}.py`]: `version = "${version}"\n${code}`,
    [`${name}-${version}.dist-info/METADATA`]: metadata
      .concat(requires.map((line) => `Requires-Dist: ${line}`))
      .join("\n"),
  });
  return { name, file: `${name}-${version}-${more.tag ?? "py3-none-any"}.whl`, bytes, ...more };
}

export async function source(name, version) {
  const setup = `import setuptools\nsetuptools.setup(name="${name}", version="${version}", py_modules=["${name}"])`;
  const files = { [`${name}/setup.py`]: setup, [`${name}/${name}.py`]: `version = "${version}"` };
  return { name, file: `${name}-${version}.zip`, bytes: await zip(files) };
}

/** The index's URL, for as long as the test `t` runs. */
export async function serveIndex(t, files) {
  const thread = new Worker(new URL(import.meta.url), { workerData: await Promise.all(files) });
  t.after(() => thread.terminate());
  return `http://127.0.0.1:${(await once(thread, "message"))[0]}/simple`;
}

function link({ file, bytes, attributes = "", isDamaged }) {
  const hash = createHash("sha256").update(isDamaged ? "" : bytes);
  return `<a href="../../files/${file}#sha256=${hash.digest("hex")}" ${attributes}>${file}</a>`;
}

if (!isMainThread) {
  const server = createServer((request, response) => {
    const [, folder, wanted] = request.url.split("/");
    response.setHeader("Access-Control-Allow-Origin", "*");
    if (folder === "echo") return request.pipe(response);
    const page = workerData.filter(({ name }) => name === wanted).map(link);
    const found = folder === "files" && workerData.find(({ file }) => file === wanted);
    const type = found ? "application/zip" : "text/html";
    const headers = { "Content-Type": type };
    response
      .writeHead(found || page.length ? 200 : 404, headers)
      .end(found?.bytes ?? page.join(""));
  });
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));
}
