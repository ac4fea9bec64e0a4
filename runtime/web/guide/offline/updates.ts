/** Keeping the guide ready offline, and up to date whenever it is opened or looked at again. */
import type { Model } from "./model.js";
import { dropOtherReleases, keepRelease, missingFiles, publishedRelease } from "./release.js";
import { keptRelease, openStore } from "./store.js";

/** After a failure, and doubled each time. A weak signal comes back without any event. */
const RETRY_MS = 5000;

export interface Readiness {
  /** The key of the page's word for it. */
  state: "saving" | "saved" | "not_saved";
  /** While saving, from 0 to 1. */
  share?: number;
  /** What stopped the last update, in English. */
  cause?: string;
}

export interface Subscriber {
  onReadiness(readiness: Readiness): void;
  /** Another release is whole, and a reload will show it. */
  onOutdated(): void;
}

export async function keepUpToDate(model: Model, subscriber: Subscriber): Promise<void> {
  const store = await openStore();
  let shown = (await keptRelease(store))?.version;
  let retry: number | undefined;
  let failures = 0;

  async function update(): Promise<void> {
    // The model comes first: the first name waits for nothing else.
    const isFresh = await model.open();
    if (!store) return subscriber.onReadiness({ state: "not_saved" });
    const wasReady = await isReady(store, model);
    subscriber.onReadiness({ state: wasReady ? "saved" : "saving" });
    let cause: string | undefined;
    try {
      const release = await publishedRelease();
      shown ??= release.version;
      await installWorker();
      await keepRelease(store, release, (share) => {
        if (!wasReady) subscriber.onReadiness({ state: "saving", share });
      });
      if (release.version !== shown) return subscriber.onOutdated();
      await dropOtherReleases(store, release);
    } catch (error) {
      cause =
        error instanceof TypeError ? "The server cannot be reached." : (error as Error).message;
    }
    if (!isFresh) await model.refresh();
    const ready = await isReady(store, model);
    subscriber.onReadiness({ state: ready ? "saved" : "not_saved", cause });
    clearTimeout(retry);
    if (!ready) retry = setTimeout(request, RETRY_MS * 2 ** Math.min(failures++, 8));
  }

  let queue = Promise.resolve();
  let waiting = false;
  const request = () => {
    if (waiting || document.hidden) return;
    waiting = true;
    queue = queue
      .then(() => ((waiting = false), update()))
      .catch(() => subscriber.onReadiness({ state: "not_saved" }));
  };
  document.addEventListener("visibilitychange", request);
  addEventListener("online", request);
  request();
}

let askedToPersist = false;

async function installWorker(): Promise<void> {
  // Without it, a browser that runs short of space may drop the guide.
  if (!askedToPersist) navigator.storage?.persist?.().catch(() => undefined);
  askedToPersist = true;
  const { installing } = await navigator.serviceWorker.register("service-worker.js");
  while (installing && !["activated", "redundant"].includes(installing.state))
    await new Promise((changed) => (installing.onstatechange = changed));
}

async function isReady(store: Cache, model: Model): Promise<boolean> {
  const release = await keptRelease(store);
  return Boolean(
    release &&
    (await navigator.serviceWorker?.getRegistration())?.active &&
    !(await missingFiles(store, release)).length &&
    (model.problem === "unsupported" || (await model.isKept())),
  );
}
