/// <reference lib="webworker" />
import { answer } from "./answer.js";
import type { Stored } from "./copy.js";
import { keyOf, pathOf, type Site } from "./files.js";
import { isolated } from "./isolation.js";
import { answerOnUse, keep, versionFor } from "./on-use.js";
import { carryOver, forEach, lacking, store } from "./store.js";
import { MAY_BE_ON_USE } from "./used.js";
import { cacheName, cacheNames, deleteUnlessUsed } from "./versions.js";

declare const self: ServiceWorkerGlobalScope;
/** `sampan site` puts this before the script, so that a new site is a new worker. */
declare const MANIFEST: Omit<Site, "url">;

const site: Site = { ...MANIFEST, url: self.registration.scope };

/** Nothing waits for this, since in Firefox it waits for each kernel, which may be busy. */
function claim(): void {
  self.clients.claim().catch(() => {});
}

async function respond(event: FetchEvent, path: string): Promise<Response> {
  const { request } = event;
  const version = MAY_BE_ON_USE.test(path) && (await versionFor(site, path).catch(() => {}));
  if (version) return answerOnUse(version, path, event);
  if (request.method !== "GET") return fetch(request);
  return isolated(await answer(site, path, request), path, request);
}

/** Each page asks for this. Storing again mends a cache that another app on the origin has cleared. */
async function storeSite(): Promise<Stored> {
  // A hard reload leaves a page without its worker. One that still waits cannot claim it.
  claim();
  await store(site);
  for (const name of await cacheNames(site.url)) {
    if (name !== cacheName(site.url, site.version)) await deleteUnlessUsed(name);
  }
  return storeUsed([]);
}

async function storeUsed(urls: string[]): Promise<Stored> {
  await carryOver(site);
  const asked = new Set(urls.map((url) => pathOf(site, url)));
  const wanted = (await lacking(site, site.onUse)).filter((path) => asked.has(path));
  await forEach(wanted, (path) => keep(site, path).response.catch(() => {}));
  const describe = (path: string) => ({ url: keyOf(site, path), size: site.onUse[path].size });
  return { version: site.version, missing: (await lacking(site, site.onUse)).map(describe) };
}

// A site's first worker takes charge at once, since a page may be waiting for its headers. A later
// one does so only with its version stored, and once the pages of the one before it have closed.
// With `skipWaiting`, Chromium would stop that while a page loads, and leave requests hanging.
self.addEventListener("install", (event) => {
  if (self.registration.active) event.waitUntil(store(site));
});
self.addEventListener("activate", claim);

self.addEventListener("message", (event) => {
  const stored = event.data === "site" ? storeSite() : storeUsed(event.data);
  event.waitUntil(
    stored.catch(() => undefined).then((reply) => event.ports[0]?.postMessage(reply)),
  );
});

self.addEventListener("fetch", (event) => {
  const { method, url, headers } = event.request;
  const path = pathOf(site, url);
  const isPoll = method === "HEAD" && headers.get("Prefer") === "respond-async";
  if (path && (method === "GET" || isPoll)) event.respondWith(respond(event, path));
});
