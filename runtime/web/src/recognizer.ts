/** The recognizer as a program sees it. It checks what it is given, and asks the engine. */
import { host } from "#host";

import { download, fetchable, type Source } from "./download.js";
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
} from "./options.js";
import { passedOver, type Info, type Learned, type Result } from "./result.js";
import { Teacher } from "./taught/teacher.js";

export class Recognizer {
  /** The names, and each place's place.toml in the same order. */
  places: readonly string[] = [];
  info: readonly Info[] = [];
  /** For each place that has been taught, from how many photos. */
  taught: Readonly<Record<string, number>> = {};

  private teacher?: Teacher;
  private closed = false;
  private busy = false;
  private waiting?: (goAhead: boolean) => void;

  private constructor(
    private readonly link: Link,
    private readonly defaults: RecognizeOptions,
  ) {
    if (!defaults || typeof link?.call !== "function")
      throw new PlaceprintError("option", "Make a Recognizer with `await Recognizer.load(model)`.");
  }

  static async load(source: Source, options: LoadOptions = {}): Promise<Recognizer> {
    host.check();
    checkOptions(options);
    const assets =
      options.assets === undefined ? undefined : checkFolder(host.locate(String(options.assets)));
    const files = [host.core(assets), fetchable(source, host)];
    const [core, model] = await download(files, host, options.onProgress);
    const recognizer = new Recognizer(host.connect(assets), frameOptions(options));
    try {
      const list = (listing: Listing) => Object.assign(recognizer, listing);
      list(await recognizer.link.call("open", core, model));
      const address = files[1] instanceof URL ? files[1] : undefined;
      const store = options.taught !== false && host.store(options.taught, address);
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
    this.checkOpen();
    checkOptions(options);
    const own = frameOptions(options, this.defaults);
    if (this.busy) {
      this.waiting?.(false);
      if (!(await new Promise<boolean>((resolve) => (this.waiting = resolve)))) return passedOver();
    }
    this.busy = host.passesOver;
    try {
      return await this.link.call("recognize", await pictureOf(frame), own);
    } finally {
      this.busy = this.waiting !== undefined;
      this.waiting?.(true);
      this.waiting = undefined;
    }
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
