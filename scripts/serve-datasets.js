// The servers of the published data sets refuse a page's requests, so `npm start` asks for it.
// web/src/kernel/transfer.ts is the other side.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { Published } from "../cli/src/published.js" */
/** @typedef {{ path: Promise<string>, arrived: number, size: number }} Job */

const PROGRESS_EVERY_MS = 200;

/**
 * These are compiled only after this file has been loaded.
 * @param {string} name
 */
const compiled = (name) => import(new URL(`../dist/cli/src/${name}.js`, import.meta.url).href);

/**
 * Another site's page could call on this server, also under a name of its own that leads here.
 * @param {IncomingMessage} request
 */
function isFromOwnPage({ headers }) {
  const isLoopback = /^(127\.0\.0\.1|localhost|\[::1])(:\d+)?$/.test(headers.host ?? "");
  return isLoopback && /^(same-origin|none)$/.test(String(headers["sec-fetch-site"] ?? "none"));
}

/**
 * @param {Published} file
 * @returns {Job}
 */
function obtain(file) {
  async function find() {
    /** @type {typeof import("../cli/src/published.js")} */
    const { localCopy } = await compiled("published");
    /** @type {typeof import("../cli/src/published-download.js")} */
    const { download } = await compiled("published-download");
    const path = await localCopy(file);
    return path ?? download(file, (arrived, size) => Object.assign(job, { arrived, size }));
  }
  const job = { path: find(), arrived: 0, size: 0 };
  return job;
}

/**
 * Answers for the files of the table, at the paths that they have in a written site.
 * @param {Published[]} [table]
 */
export function serveDatasets(table) {
  /** @type {Map<Published, Job>} */
  const jobs = new Map();

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async function answer(request, response) {
    /** @type {typeof import("../cli/src/published.js")} */
    const { PUBLISHED, pathInSite } = await compiled("published");
    const file = (table ?? PUBLISHED).find((file) => request.url === `/${pathInSite(file)}`);
    if (!file) return response.writeHead(404).end();
    const job = jobs.get(file) ?? obtain(file);
    jobs.set(file, job);
    // A job stays until a request has heard how it ended.
    const mayWait = request.headers.prefer !== "respond-async";
    const outcome = mayWait ? job.path : Promise.race([job.path, sleep(PROGRESS_EVERY_MS)]);
    const path = await outcome.catch((error) => {
      jobs.delete(file);
      throw error;
    });
    if (!path) {
      const progress = { "Sampan-Arrived": job.arrived, "Sampan-Size": job.size };
      return response.writeHead(202, progress).end();
    }
    jobs.delete(file);
    const { size } = await stat(path);
    response.writeHead(200, { "Content-Type": "application/octet-stream", "Content-Length": size });
    if (request.method === "HEAD") return response.end();
    return pipeline(createReadStream(path), response);
  }

  /** @type {import("node:http").RequestListener} */
  return (request, response) => {
    response.setHeader("Cache-Control", "no-store");
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    if (!isFromOwnPage(request)) return response.writeHead(403).end();
    return answer(request, response).catch(({ message }) => {
      if (response.headersSent) return response.destroy();
      const problem = encodeURIComponent(`Under \`npm start\`, ${message}`);
      return response.writeHead(502, { "Sampan-Problem": problem }).end(message);
    });
  };
}
