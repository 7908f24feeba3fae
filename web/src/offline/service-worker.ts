/// <reference lib="webworker" />
import { answer } from "./answer.js";
import { type Site, store } from "./store.js";
import { cacheName, cacheNames, deleteUnlessUsed } from "./versions.js";

declare const self: ServiceWorkerGlobalScope;
/** `sampan site` puts this before the script, so that a new site is a new worker. */
declare const MANIFEST: Omit<Site, "url">;

const site: Site = { ...MANIFEST, url: self.registration.scope };

async function deleteOtherVersions(): Promise<void> {
  for (const name of await cacheNames(site.url)) {
    if (name !== cacheName(site.url, site.version)) await deleteUnlessUsed(name);
  }
}

async function respond({ request, clientId }: FetchEvent): Promise<Response> {
  const client = clientId ? await self.clients.get(clientId) : undefined;
  return answer(site, request, client?.type === "worker" ? client.url : undefined);
}

// Until its pages close, the worker before this one goes on, and serves this version too. With
// `skipWaiting`, Chromium would stop it while a page loads, which can leave every request hanging.
self.addEventListener("install", (event) => event.waitUntil(store(site)));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// Each page asks. Storing again mends a cache that another app on the origin has cleared.
self.addEventListener("message", (event) => {
  const stored = store(site)
    .then(deleteOtherVersions)
    .then(() => site.version)
    .catch(() => null);
  event.waitUntil(stored.then((version) => event.ports[0]?.postMessage(version)));
});

self.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method === "GET" && url.startsWith(site.url)) event.respondWith(respond(event));
});
