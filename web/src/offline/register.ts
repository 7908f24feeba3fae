import { cacheName, whileUsing } from "./versions.js";

/** A site's first worker has to take charge. A later one need only store its version. */
function isReady(worker: ServiceWorker, isFirst: boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const look = () => {
      if (worker.state === "activated" || (worker.state === "installed" && !isFirst)) resolve(true);
      if (worker.state === "redundant") resolve(false);
    };
    worker.addEventListener("statechange", look);
    look();
  });
}

/** The version that the worker has stored whole, if it has. */
function storedVersion(worker: ServiceWorker): Promise<string | null> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("store", [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    worker.addEventListener("statechange", () => worker.state === "redundant" && resolve(null));
  });
}

/** Stores the site for visits without a network, and tells whether that has worked. */
export async function keepOffline(): Promise<boolean> {
  // Only a page that `sampan site` wrote has a version.
  const version = document.querySelector<HTMLMetaElement>("meta[name=sampan-version]")?.content;
  if (!version) return false;
  try {
    const site = new URL(".", document.baseURI).href;
    // For as long as the page is open, a restart of its kernel needs this version's files.
    whileUsing(cacheName(site, version), () => new Promise(() => {})).catch(() => {});
    const registration = await navigator.serviceWorker.register(`${site}sampan-offline.js`);
    // The browser looks for a new worker in its own time. Without a network, the old one is right.
    if (registration.active) await registration.update().catch(() => {});
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    if (!worker || !(await isReady(worker, !registration.active))) return false;
    return (await storedVersion(worker)) === version;
  } catch {
    // The browser has no service workers, or forbids them here.
    return false;
  }
}
