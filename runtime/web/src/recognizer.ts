/** The recognizer as a program sees it. It checks what it is given, and asks the engine. */
import { host } from "#host";

import { addressOf, download, fetchable, type Source } from "./download.js";
import type { Listing } from "./engine.js";
import { PlaceprintError } from "./errors.js";
import { pictureOf, type Frame } from "./frames.js";
import type { Link } from "./host.js";
import {
  checkFolder,
  checkOptions,
  frameOptions,
  type LoadOptions,
  type RecognizeOptions,
  type WatchOptions,
} from "./options.js";
import {
  heldIn,
  passedOver,
  type Info,
  type Learned,
  type Result,
  type Sighting,
} from "./result.js";
import { Teacher } from "./taught/teacher.js";

export class Recognizer {
  /** The names, and each place's place.toml in the same order. */
  places: readonly string[] = [];
  info: readonly Info[] = [];
  /** For each place that has been taught, from how many photos. */
  taught: Readonly<Record<string, number>> = {};

  private teacher?: Teacher;
  private closed = false;
  private sighting?: Sighting;
  private busy = false;
  private waiting?: (goAhead: boolean) => void;

  private constructor(
    private readonly link: Link,
    private readonly defaults: RecognizeOptions,
  ) {
    if (!defaults || typeof link?.call !== "function")
      throw new PlaceprintError("option", "Make a Recognizer with `await Recognizer.load(model)`.");
  }

  /** With `null` for a model there are only taught places, on the stock vocabulary. */
  static async load(source: Source | null, options: LoadOptions = {}): Promise<Recognizer> {
    host.check();
    checkOptions(options);
    const assets =
      options.assets === undefined ? undefined : checkFolder(host.locate(String(options.assets)));
    if (source === null && !options.taught)
      throw new PlaceprintError("model", "The model is null. Give its address, or set `taught`.");
    const files = [
      host.core(assets),
      source === null ? host.stock(assets) : fetchable(source, host),
    ];
    const [core, model] = await download(files, host, options.onProgress);
    const recognizer = new Recognizer(host.connect(assets), frameOptions(options));
    try {
      const list = (listing: Listing) => Object.assign(recognizer, listing);
      list(await recognizer.link.call("open", core, model));
      const store = options.taught !== false && host.store(options.taught, addressOf(files[1]));
      if (store) await (recognizer.teacher = new Teacher(recognizer.link, store, list)).load();
      return recognizer;
    } catch (error) {
      recognizer.close();
      throw error;
    }
  }

  /**
   * In a browser, while one frame is being worked on, only the newest of those given since is kept.
   * The others resolve at once with the reason "out_of_time". A frame is read when its turn comes.
   * In Node, every frame is worked on.
   */
  async recognize(frame: Frame, options: RecognizeOptions = {}): Promise<Result> {
    const own = this.checked(options);
    const ask = async () => this.link.call("recognize", await pictureOf(frame), own);
    return (await this.inTurn(ask)) ?? passedOver();
  }

  /** Takes the next frame of one camera or video, and tracks the places in it. */
  async watch(frame: Frame, options: WatchOptions = {}): Promise<Sighting> {
    const own = this.checked(options);
    const seconds = options.seconds ?? performance.now() / 1000;
    const ask = async () =>
      (this.sighting = await this.link.call("watch", await pictureOf(frame), { ...own, seconds }));
    const seen = await this.inTurn(ask);
    if (seen) return seen;
    const [result, last] = [passedOver(), this.sighting];
    const steady = last?.place
      ? heldIn(result, last.place, last.steady.confidence, last.steady.info)
      : result;
    return { seconds, place: steady.place, changed: false, steady, result, tracked: false };
  }

  /** Learns a place from one or more pictures, or adds views to a known one, and saves it. */
  async teach(name: string, photos: Frame | Frame[], info?: Info): Promise<Learned> {
    return this.ownTeacher().teach(name, photos, info);
  }

  /** Drops all that was taught under a name. What the model itself knows of it stays. */
  async forget(name: string): Promise<void> {
    return this.ownTeacher().forget(name);
  }

  /** The taught places as the bytes of a MODEL.own, to keep or to train on. */
  async taughtFile(): Promise<Uint8Array | undefined> {
    return this.ownTeacher().file();
  }

  /** Frees the engine's memory, and in a browser ends its worker. */
  close(): void {
    this.closed = true;
    this.link.close();
  }

  private checked(options: WatchOptions): WatchOptions {
    this.checkOpen();
    checkOptions(options);
    return frameOptions(options, this.defaults);
  }

  /** Nothing, if a newer frame takes this one's turn. */
  private async inTurn<Answer>(ask: () => Promise<Answer>): Promise<Answer | undefined> {
    if (this.busy) {
      this.waiting?.(false);
      if (!(await new Promise<boolean>((resolve) => (this.waiting = resolve)))) return undefined;
    }
    this.busy = host.passesOver;
    try {
      return await ask();
    } finally {
      this.busy = this.waiting !== undefined;
      this.waiting?.(true);
      this.waiting = undefined;
    }
  }

  private ownTeacher(): Teacher {
    this.checkOpen();
    if (this.teacher) return this.teacher;
    throw new PlaceprintError(
      "option",
      "Taught places have nowhere to go. Set `taught` in `load`.",
    );
  }

  private checkOpen(): void {
    if (this.closed) throw new PlaceprintError("closed", "The recognizer is closed. Load another.");
  }
}
