// The page's first steps on a site that `sampan site` wrote.
import { isWebKit } from "../../../wasm/src/workers.js";
import { SITE } from "../kernel/connection.js";
import { cacheName, whileUsing } from "./versions.js";

const tag = document.querySelector<HTMLMetaElement>("meta[name=sampan-version]");
/** Only a written site has one. */
export const VERSION = tag?.content;
export const HAS_CLASS = tag?.dataset.class !== undefined;

const SCRIPT = `${SITE}sampan-offline.js`;
const RELOADED = "reloaded for threads";
/** How long the page stays blank for a service worker that is slow to come. */
const TIMEOUT_MS = 5000;

/** For as long as the page is open, a restart of its kernel needs this version's files. */
export function holdVersion(): void {
  if (!VERSION || !navigator.locks) return;
  whileUsing(cacheName(SITE, VERSION), () => new Promise(() => {})).catch(() => {});
}

function reaches(worker: ServiceWorker, ...states: ServiceWorkerState[]): Promise<ServiceWorker> {
  return new Promise((resolve, reject) => {
    const look = () => {
      if (states.includes(worker.state)) resolve(worker);
      if (worker.state === "redundant") reject(new Error("The service worker was not installed"));
    };
    worker.addEventListener("statechange", look);
    look();
  });
}

/** Throws if the browser has no service workers, or forbids them here. */
async function activeWorker(): Promise<ServiceWorker> {
  const { active, waiting, installing } = await navigator.serviceWorker.register(SCRIPT);
  return reaches((active ?? waiting ?? installing) as ServiceWorker, "activated");
}

/** That of the version on the host, which need not have taken charge. */
export async function newestWorker(): Promise<ServiceWorker> {
  const registration = await navigator.serviceWorker.register(SCRIPT);
  if (!registration.active) return activeWorker();
  // The browser looks for a new worker in its own time. Without a network, the old one is right.
  await registration.update().catch(() => {});
  const { installing, waiting, active } = registration;
  return reaches(installing ?? waiting ?? active, "installed", "activated");
}

/** Whether loading the page through the service worker would give it threads. */
function gainsByReload(): boolean {
  // A worker that has served this page without the headers would do so again.
  const isServed = navigator.serviceWorker.controller?.scriptURL === SCRIPT;
  return !isServed && top === self && !isWebKit() && navigator.hardwareConcurrency > 1;
}

/**
 * Reloads the page through the service worker, which isolates it, and tells whether it does. It is
 * for a page that has drawn nothing yet, and never reloads twice in a row.
 */
export async function reloadsForThreads(): Promise<boolean> {
  // Chromium's `sessionStorage` can give outdated values when a page's isolation changes.
  if (history.state === RELOADED) {
    history.replaceState(null, "");
    return false;
  }
  try {
    if (!VERSION || crossOriginIsolated || !gainsByReload()) return false;
    const late = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
    if (!(await Promise.race([activeWorker(), late]))) return false;
    history.replaceState(RELOADED, "");
    location.reload();
    return true;
  } catch {
    return false;
  }
}
