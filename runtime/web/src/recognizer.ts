/** The recognizer as a program sees it. It checks what it is given, and asks the engine. */
import { host } from "#host";

import { download, fetchable, type Source } from "./download.js";
import { PlaceprintError } from "./errors.js";
import { bitmapOf, checkedPixels, isPixels, type Frame } from "./frames.js";
import type { Link } from "./host.js";
import {
  checkFolder,
  checkOptions,
  frameOptions,
  type LoadOptions,
  type RecognizeOptions,
} from "./options.js";
import { passedOver, type Info, type Result } from "./result.js";

export class Recognizer {
  /** The names, and each place's place.toml in the same order. */
  places: readonly string[] = [];
  info: readonly Info[] = [];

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
      return Object.assign(recognizer, await recognizer.link.call("open", core, model));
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
      const picture = isPixels(frame) ? checkedPixels(frame) : await bitmapOf(frame);
      return await this.link.call("recognize", picture, own);
    } finally {
      this.busy = this.waiting !== undefined;
      this.waiting?.(true);
      this.waiting = undefined;
    }
  }

  /** Frees the engine's memory, and in a browser ends its worker. */
  close(): void {
    this.closed = true;
    this.link.close();
  }

  private checkOpen(): void {
    if (this.closed) throw new PlaceprintError("closed", "The recognizer is closed. Load another.");
  }
}
