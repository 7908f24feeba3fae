import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { Failure } from "./failure.js";
import { serveDatasets } from "./serve-datasets.js";
import { serveWheel } from "./serve-wheels.js";

/**
 * Serves the notebook on loopback, cross-origin isolated so that it may use shared memory.
 * @param {string} dist the folder that holds site and wheels
 * @param {number} port 0 for any free one
 * @param {import("../cli/src/published.js").Published[]} [published] in place of Sampan's table
 */
export async function serve(dist, port, published) {
  // `dev` looks at the disk on every request, which finds a bundle that arrives late.
  const site = sirv(join(dist, "site"), { dev: true, etag: true });
  const datasets = serveDatasets(published);
  const server = createServer((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    const [, wheel] = request.url?.match(/^\/wheels\/([^?]*)/) ?? [];
    if (wheel) void serveWheel(join(dist, "wheels"), wheel, response);
    else if (request.url?.startsWith("/datasets/")) datasets(request, response);
    else site(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw new Failure(`Cannot serve on port ${port} (${error.code}). Try: npm start -- --port N`);
  });
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}/` };
}
