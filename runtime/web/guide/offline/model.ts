/** The page's one recognizer: from the kept model at once, and then from the published one. */
import { PlaceprintError, Recognizer } from "../../src/index.js";
import { adoptModel, guide } from "../shared/content.js";
import { digestOf, fetchFresh } from "./network.js";
import { HOME, openStore } from "./store.js";

const KEY = "kept-model";

interface Copy {
  content: Blob;
  /** The guide's own model, and what the server said of the file that it had in its place. */
  stamp: string;
}

/** Its events are "change", "progress", and "places" when the model brings other places. */
export class Model extends EventTarget {
  recognizer?: Recognizer;
  /** Why there is no recognizer: the key of the page's word, and the cause in English. */
  problem?: string;
  cause = "";
  /** Of a first download, from 0 to 1. */
  progress = 0;
  digest = "";
  private copy?: Copy;
  private refused?: string;
  private queue: Promise<unknown> = Promise.resolve();

  /** Gets a recognizer running if none is. Says whether it went to the server for that. */
  open(): Promise<boolean> {
    return this.inTurn(async () => {
      if (this.recognizer) return false;
      this.problem = undefined;
      try {
        if (!isSecureContext || location.protocol === "file:")
          throw new PlaceprintError("insecure", "This page is not on HTTPS.");
        const kept = await (await openStore())?.match(KEY);
        const copy = kept && { content: await kept.blob(), stamp: kept.headers.get("Stamp") ?? "" };
        if (
          copy &&
          (await this.use(copy).then(
            () => true,
            () => false,
          ))
        )
          return false;
        await this.use(await this.download(await publishedStamp()));
        await this.keep();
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
      const stamp = await publishedStamp();
      const telling = stamp !== guide.model.digest || guide.model.files.length > 1;
      if (telling && stamp === this.refused) return;
      if (!telling || stamp !== old.stamp) {
        const copy = await this.download(stamp);
        await this.use(copy).catch(async () => {
          this.refused = stamp;
          await this.use(old).catch((error: Error) => this.fail(error));
        });
      }
      if (this.copy !== old || !(await this.isKept())) await this.keep();
    }).catch(() => undefined); // offline: the model at hand stays
  }

  async isKept(): Promise<boolean> {
    return Boolean((await (await openStore())?.keys(KEY))?.length);
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async use(copy: Copy): Promise<void> {
    const digest = await digestOf(copy.content);
    const another = !this.recognizer || digest !== this.digest;
    if (another && this.recognizer) {
      const old = this.recognizer;
      this.recognizer = undefined;
      this.announce("change");
      old.close(); // first, so that a phone never holds two
    }
    this.recognizer ??= await Recognizer.load(new Response(copy.content), {
      assets: HOME,
      taught: false,
    });
    [this.copy, this.digest] = [copy, digest];
    // A model kept under an earlier guide says nothing about this one's places.
    const { places, info } = this.recognizer;
    if (copy.stamp.startsWith(guide.model.digest) && adoptModel(digest, places, info))
      this.announce("places");
    if (another) this.announce("change");
  }

  /** Only a model that has loaded is kept, so half of one never replaces a whole one. */
  private async keep(): Promise<void> {
    const { content, stamp } = this.copy!;
    const response = new Response(content, { headers: { Stamp: stamp } });
    await (await openStore())?.put(KEY, response).catch(() => undefined);
  }

  private async download(stamp: string): Promise<Copy> {
    const { files, bytes } = guide.model;
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let loaded = 0;
    for (const name of files) {
      const response = await fetchFresh(name, bytes);
      if (!response.ok) throw new Error(`The server said ${response.status} for ${name}.`);
      const reader = response.body!.getReader();
      for (let chunk; (chunk = (await reader.read()).value);) {
        chunks.push(chunk);
        loaded += chunk.length;
        this.progress = Math.min(1, loaded / bytes);
        this.announce("progress");
      }
    }
    return { content: new Blob(chunks), stamp };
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

/** Just the guide's digest for parts, whose names hold it, or if the server gives no date or tag. */
async function publishedStamp(): Promise<string> {
  const { files, digest } = guide.model;
  if (files.length > 1) return digest;
  const { ok, headers } = await fetchFresh(files[0], 0, "HEAD");
  const marks = ["ETag", "Last-Modified", "Content-Length"].map((name) => headers.get(name));
  return ok && (marks[0] || marks[1]) ? [digest, ...marks].join(" ") : digest;
}
