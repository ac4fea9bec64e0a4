/** Keeping the guide ready offline, and up to date whenever it is opened or looked at again. */
import type { Model } from "./model.js";
import {
  dropOtherReleases,
  holdRelease,
  isShown,
  keepFiles,
  missingFiles,
  publishedRelease,
  switchTo,
} from "./release.js";
import { keptRelease, openStore, type Release } from "./store.js";

/** After a failure, and doubled each time. A weak signal comes back without any event. */
const RETRY_MS = 5000;
const LONGEST_RETRY_MS = 300_000;

export interface Readiness {
  /** The key of the page's word for it. */
  state: "saving" | "saved" | "not_saved";
  /** While saving, from 0 to 1. */
  share?: number;
  /** What stopped the last update, in English. */
  cause?: string;
}

/** Whether the guide on show is the published one. It stays "asking" while an update downloads. */
export type Standing = "asking" | "current" | "unreachable";

export interface Subscriber {
  onReadiness(readiness: Readiness): void;
  onStanding?(standing: Standing): void;
  /** Another release has been kept, and a reload will show it. */
  onOutdated(): void;
}

/** Returns a function that looks for an update now. */
export function keepUpToDate(model: Model, subscriber: Subscriber): () => void {
  let store: Cache | undefined;
  let shown: string | undefined;
  let retry: number | undefined;
  let failures = 0;

  function noteShown(version: string | undefined): void {
    if (version) holdRelease((shown = version));
  }

  /**
   * Saves the pages, the model and the media, in that order. A phone that has a whole guide switches
   * only at the end. One that has less switches as soon as the new release is of more use.
   */
  async function save(store: Cache, release: Release, wasReady: boolean): Promise<void> {
    const onProgress = (share: number) => {
      if (!wasReady) subscriber.onReadiness({ state: "saving", share });
    };
    const switchOver = async () => {
      await switchTo(store, release);
      if (release.version !== shown) subscriber.onOutdated();
    };
    await installWorker();
    await keepFiles(store, release, "pages", onProgress);
    if (!(await keptRelease(store))) await switchOver();
    await model.prepare(release.model); // it also waits for the model that is being opened
    if (!wasReady) await switchOver();
    await keepFiles(store, release, "media", onProgress);
    await switchOver();
  }

  async function update(): Promise<void> {
    const opening = model.open();
    if (!store) {
      subscriber.onStanding?.("current");
      return subscriber.onReadiness({ state: "not_saved" });
    }
    subscriber.onStanding?.("asking");
    const wasReady = await isReady(store, model);
    subscriber.onReadiness({ state: wasReady ? "saved" : "saving" });
    let [isCurrent, cause] = [false, undefined as string | undefined];
    try {
      const release = await publishedRelease();
      if (!shown) noteShown((await isShown(release)) ? release.version : "unknown");
      isCurrent = release.version === shown;
      if (isCurrent && !wasReady) subscriber.onStanding?.("current");
      await save(store, release, wasReady);
      if (!isCurrent) return;
      await dropOtherReleases(store, release);
    } catch (error) {
      cause = (error as Error).message;
      const kept = await keptRelease(store);
      if (!isCurrent && kept && kept.version !== shown) subscriber.onOutdated(); // by another tab
    }
    const isFresh = await opening;
    if (isCurrent && !isFresh) await model.refresh();
    subscriber.onStanding?.(isCurrent ? "current" : "unreachable");
    const ready = await isReady(store, model);
    subscriber.onReadiness({ state: ready ? "saved" : "not_saved", cause });
    clearTimeout(retry);
    if (ready && !cause) failures = 0;
    else retry = setTimeout(request, Math.min(RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
  }

  let queue = openStore().then(async (opened) => {
    store = opened;
    noteShown((await keptRelease(store))?.version);
  });
  let waiting = false;
  function request(): void {
    if (waiting || document.hidden) return;
    waiting = true;
    queue = queue
      .catch(() => undefined)
      .then(() => ((waiting = false), update()))
      .catch(() => subscriber.onReadiness({ state: "not_saved" }));
  }
  subscriber.onStanding?.("asking");
  document.addEventListener("visibilitychange", request);
  addEventListener("online", request);
  addEventListener("click", askToPersist, { once: true });
  request();
  return request;
}

/**
 * Without it, a browser that runs short of space may drop the guide. Chromium and Safari grant it
 * to a guide on the home screen. In a tab, Firefox would put a question that gives no reason.
 */
function askToPersist(): void {
  if (matchMedia("(display-mode: standalone)").matches)
    navigator.storage?.persist?.().catch(() => undefined);
}

async function installWorker(): Promise<void> {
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
