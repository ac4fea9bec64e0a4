/** The page's one recognizer: from the kept model at once, and then from the published one. */
import { PlaceprintError, Recognizer } from "../../src/index.js";
import { checkSupport } from "../../src/support.js";
import { adoptModel, guide } from "../shared/content.js";
import * as file from "./model-file.js";
import type { Copy } from "./model-file.js";
import { publishedRelease } from "./release.js";
import { HOME, type ModelFiles } from "./store.js";

/** Its events are "change", "progress", and "places" when the model brings other places. */
export class Model extends EventTarget {
  recognizer?: Recognizer;
  /** Why there is no recognizer: the key of the page's word, and the cause in English. */
  problem?: string;
  cause = "";
  /** Of a first download, from 0 to 1. */
  progress = 0;
  private copy?: Copy;
  private queue: Promise<unknown> = Promise.resolve();

  get digest(): string {
    return this.copy?.digest ?? "";
  }

  /** The server had only another version's model, which is used until the right one arrives. */
  get isLeftOver(): boolean {
    return this.copy?.isLeftOver ?? false;
  }

  /** Gets a recognizer running if none is. Says whether it went to the server for that. */
  open(): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.recognizer) return false;
      this.problem = undefined;
      try {
        checkSupport();
        const kept = await file.keptCopy(guide.model);
        if (kept) await this.use(kept).catch(() => undefined);
        if (this.recognizer) return false;
        const stamp = await file.publishedStamp(guide.model);
        const copy = await file.publishedCopy(guide.model, stamp, (share) => {
          this.progress = share;
          this.announce("progress");
        });
        await this.take({ ...copy, isLeftOver: await isForAnotherGuide(copy) });
      } catch (error) {
        this.fail(error as Error);
      }
      return true;
    });
  }

  /** Changes to the published model if that is another, newer or older, and if it is whole. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const old = this.copy;
      if (!this.recognizer || !old) return;
      if (!(await this.isKept())) await this.take(old);
      if (guide.model.files.length > 1) return; // the names of parts hold their digest
      const stamp = await file.publishedStamp(guide.model);
      if (stamp === old.stamp) return;
      const copy = await file.publishedCopy(guide.model, stamp);
      await this.take(copy.digest === old.digest ? { ...old, stamp } : copy).catch(() =>
        this.goBackTo(old),
      );
    }).catch(() => undefined); // offline or refused: the model at hand stays
  }

  /** Keeps the model of the next release. It throws while the server has none that fits it. */
  prepare(next: ModelFiles): Promise<void> {
    return this.inTurn(async () => {
      const old = this.copy;
      if (!old || next.digest === guide.model.digest || (await file.isKept(next))) return;
      const copy = file.isPublished(old, next)
        ? old
        : await file.publishedCopy(next, await file.publishedStamp(next));
      if (!file.isPublished(copy, next)) {
        if (copy.digest === old.digest || (await file.isOlderThanGuide(next)))
          file.refuse(next, copy, new Error(`${next.files[0]} on the server is an earlier one.`));
        // Only loading it shows whether it is whole. A model that is too new for this release's
        // engine is kept untested, since the next release brings its own engine.
        await this.load(copy)
          .then((trial) => trial.close())
          .catch((error: Error) => /is newer than/.test(error.message) || blame(next, copy, error))
          .finally(() => this.goBackTo(old));
      }
      await file.keepCopy(next, { ...copy, isLeftOver: false });
    });
  }

  isKept(): Promise<boolean> {
    return file.isKept(guide.model);
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  /** Only a model that has loaded is kept, so half of one never replaces a whole one. */
  private async take(copy: Copy): Promise<void> {
    await this.use(copy).catch((error: Error) => blame(guide.model, copy, error));
    await file.keepCopy(guide.model, copy).catch(() => undefined);
  }

  private async use(copy: Copy): Promise<void> {
    const another = !this.recognizer || copy.digest !== this.digest;
    const { places, info } = (this.recognizer = another ? await this.load(copy) : this.recognizer!);
    this.copy = copy;
    if (!another) return;
    if (adoptModel(copy.isLeftOver ? guide.model.digest : copy.digest, places, info))
      this.announce("places");
    this.announce("change");
  }

  private goBackTo(old: Copy): Promise<void> {
    return this.use(old).catch((error: Error) => this.fail(error));
  }

  /** Closes the recognizer in use first, so that a phone never holds two. */
  private load({ content }: Copy): Promise<Recognizer> {
    const old = this.recognizer;
    this.recognizer = undefined;
    if (old) this.announce("change");
    old?.close();
    return Recognizer.load(new Response(content), { assets: HOME, taught: false });
  }

  private fail(error: Error): void {
    const fault = error instanceof PlaceprintError ? error.fault : undefined;
    this.problem = fault === "insecure" || fault === "unsupported" ? fault : "no_model";
    this.cause = error.message;
    this.announce("change");
  }

  private announce(type: string): void {
    this.dispatchEvent(new Event(type));
  }
}

/** Throws `error`. A damaged file is not downloaded again, but other failures may be temporary. */
function blame(model: ModelFiles, copy: Copy, error: Error): never {
  const isDamaged = error instanceof PlaceprintError && error.fault === "model";
  if (isDamaged && copy.digest !== model.digest) file.refuse(model, copy, error);
  throw error;
}

/** A first visit can get such a model during an upload, or after one that lacked the model. */
async function isForAnotherGuide(copy: Copy): Promise<boolean> {
  if (copy.digest === guide.model.digest) return false;
  const { model } = await publishedRelease().catch(() => guide);
  if (model.digest !== guide.model.digest) return true;
  return !file.isPublished(copy, model) && file.isOlderThanGuide(model);
}
