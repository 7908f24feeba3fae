// The page's view of the copy of the site that the service worker stores.
import { SITE } from "../kernel/connection.js";
import { newestWorker, VERSION } from "./register.js";
import { MAY_BE_ON_USE, watchFetches } from "./used.js";

/** The worker's reply. */
export interface Stored {
  version: string;
  /** The files that are stored on use, and have not been used. */
  missing: { url: string; size: number }[];
}

/** A browser ends a worker that spends minutes on one message. */
const FILES_IN_A_MESSAGE = 8;

/** What is stored at once, or the URLs of files that are stored on use. */
type Wanted = "site" | string[];

function ask(worker: ServiceWorker, wanted: Wanted): Promise<Stored | undefined> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(wanted, [port2]);
  return new Promise((resolve) => {
    const giveUpIfReplaced = () => worker.state === "redundant" && resolve(undefined);
    port1.onmessage = ({ data }) => resolve(data);
    worker.onstatechange = giveUpIfReplaced;
    giveUpIfReplaced();
  });
}

export class OfflineCopy {
  /** Undefined until the page works offline. */
  missing: Stored["missing"] | undefined;
  /** How the reader's request to store the missing files stands. */
  rest: "unasked" | "storing" | "failed" = "unasked";
  #worker: ServiceWorker | undefined;
  #fetched: string[] = [];
  #queue = Promise.resolve();

  constructor(private readonly changed: () => void) {
    if (!VERSION) return;
    watchFetches((urls) => {
      const files = urls.filter((url) => MAY_BE_ON_USE.test(url.replace(SITE, "")));
      if (files.length === 0) return;
      this.#fetched = this.#fetched.concat(files);
      this.changed();
      this.#then(() => this.#storeFetched());
    });
  }

  /** Whether files that the page has used are yet to be stored. */
  get isBehind(): boolean {
    return this.#fetched.length > 0;
  }

  /** Stores the site for visits without a network, unless that is done. */
  start(): void {
    this.#then(async () => {
      if (!VERSION || this.missing) return;
      this.#worker = await newestWorker();
      await this.#store("site");
      await this.#storeFetched();
    });
  }

  async storeRest(): Promise<void> {
    this.rest = "storing";
    this.changed();
    const urls = this.missing?.map(({ url }) => url) ?? [];
    while (urls.length > 0) await this.#then(() => this.#store(urls.splice(0, FILES_IN_A_MESSAGE)));
    this.rest = this.missing?.length ? "failed" : "unasked";
    this.changed();
  }

  #then(step: () => Promise<void>): Promise<void> {
    // The footer says nothing while the browser, its disk or the host refuses.
    this.#queue = this.#queue.then(step).catch(() => {});
    return this.#queue;
  }

  async #storeFetched(): Promise<void> {
    const urls = [...this.#fetched];
    if (!this.missing || urls.length === 0) return;
    try {
      await this.#store(urls);
    } finally {
      this.#fetched.splice(0, urls.length);
      this.changed();
    }
  }

  async #store(wanted: Wanted): Promise<void> {
    const stored = this.#worker && (await ask(this.#worker, wanted));
    if (!stored || stored.version !== VERSION) return;
    this.missing = stored.missing;
    this.changed();
  }
}
