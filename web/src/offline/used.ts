// Which of the site's files the page and its kernel have fetched. The service worker does not see
// those that came before it took charge, and cannot check those of a version that it has yet to get.

export const MAY_BE_ON_USE = /^(wheels|datasets|notebooks)\//;
const CHANNEL = "sampan-fetched";

type Listener = (urls: string[]) => void;

function observe(listener: Listener): void {
  const observer = new PerformanceObserver((list) =>
    listener(list.getEntries().map((e) => e.name)),
  );
  observer.observe({ type: "resource", buffered: true });
}

/** For a kernel's worker. One in a sandbox fetches nothing of the site's. */
export function announceFetches(): void {
  if (origin === "null") return;
  const channel = new BroadcastChannel(CHANNEL);
  observe((urls) => channel.postMessage(urls));
}

export function watchFetches(listener: Listener): void {
  observe(listener);
  new BroadcastChannel(CHANNEL).onmessage = ({ data }) => listener(data);
}
