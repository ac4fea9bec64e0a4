/** The recognizer as a page sees it. The work is done in a worker. */
import { download, type OnProgress } from "./download.js";
import { PlaceprintError } from "./errors.js";
import type { Opened, RecognizeOptions, Reply, Request } from "./messages.js";
import { checkPixels, type Pixels } from "./pixels.js";
import { ALL_CUTS, emptyResult, type Info, type Result } from "./result.js";
import { checkSupport } from "./support.js";

/** A video, image, canvas, bitmap or image file, or plain pixels. */
export type Frame = ImageBitmapSource | Pixels;

export interface LoadOptions extends RecognizeOptions {
  /** The folder with worker.js, core.wasm and onnxruntime.bin. By default, the library's own. */
  assets?: string | URL;
  onProgress?: OnProgress;
}

export class Recognizer {
  /** The names, and each place's place.toml in the same order. */
  places: readonly string[] = [];
  info: readonly Info[] = [];

  private busy = false;
  private waiting?: (goAhead: boolean) => void;
  private listener?: (reply: Reply) => void;
  private ended?: Reply;

  private constructor(
    private readonly worker: Worker,
    private readonly defaults: RecognizeOptions,
  ) {
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.listener?.(data);
    worker.onerror = () =>
      this.end({
        fault: "download",
        message: "worker.js could not be run. Check the connection and reload.",
      });
  }

  /** Loads a model file from its address, or from a response that is under way. */
  static async load(
    source: string | URL | Response,
    options: LoadOptions = {},
  ): Promise<Recognizer> {
    checkSupport();
    checkOptions(options);
    const assets = new URL(options.assets ?? import.meta.url, location.href);
    const files = ["core.wasm", "onnxruntime.bin"].map((name) => new URL(name, assets));
    const first = source instanceof Response ? source : new URL(source, location.href);
    const [model, core, onnxruntime] = await download([first, ...files], options.onProgress);
    const recognizer = new Recognizer(
      new Worker(new URL("worker.js", assets), { type: "module" }),
      options,
    );
    try {
      return Object.assign(
        recognizer,
        await recognizer.ask<Opened>({ model, core, onnxruntime }, [model, core, onnxruntime]),
      );
    } catch (error) {
      recognizer.close();
      throw error;
    }
  }

  /**
   * While one frame is being worked on, only the newest of those given since is kept. The others
   * resolve at once with the reason "out_of_time". A frame is read when its turn comes.
   */
  async recognize(frame: Frame, options: RecognizeOptions = {}): Promise<Result> {
    checkOptions(options);
    if (this.busy) {
      this.waiting?.(false);
      const goAhead = await new Promise<boolean>((resolve) => (this.waiting = resolve));
      if (!goAhead) return { ...emptyResult("out_of_time"), cut: [...ALL_CUTS] };
    }
    this.busy = true;
    try {
      const { budgetMs = this.defaults.budgetMs, minConfidence = this.defaults.minConfidence } =
        options;
      const [copy, transfer] = await copyOf(frame);
      return await this.ask<Result>({ frame: copy, budgetMs, minConfidence }, [transfer]);
    } finally {
      this.busy = this.waiting !== undefined;
      this.waiting?.(true);
      this.waiting = undefined;
    }
  }

  /** Ends the worker and frees its memory. */
  close(): void {
    this.end({ fault: "closed", message: "The recognizer is closed. Load another." });
  }

  private end(reply: Reply): void {
    this.worker.terminate();
    this.ended = reply;
    this.listener?.(reply);
  }

  private async ask<Value>(request: Request, transfer: Transferable[]): Promise<Value> {
    const reply =
      this.ended ??
      (await new Promise<Reply>((resolve) => {
        this.listener = resolve;
        this.worker.postMessage(request, transfer);
      }));
    if ("fault" in reply) throw new PlaceprintError(reply.fault, reply.message);
    return reply.value as Value;
  }
}

/** The caller's own frame stays usable. */
async function copyOf(frame: Frame): Promise<[ImageBitmap | Pixels, Transferable]> {
  if (frame instanceof Object && "data" in frame) {
    checkPixels(frame);
    const data = new Uint8Array(frame.data as Uint8Array);
    return [{ data, width: frame.width, height: frame.height }, data.buffer];
  }
  try {
    const bitmap = await createImageBitmap(frame);
    return [bitmap, bitmap];
  } catch {
    throw new PlaceprintError(
      "frame",
      "That is not a picture that this browser can read. Try a JPEG or PNG.",
    );
  }
}

function checkOptions({ budgetMs = 0, minConfidence = 0 }: RecognizeOptions): void {
  if (!(typeof budgetMs === "number" && budgetMs >= 0)) {
    throw new PlaceprintError(
      "option",
      `budgetMs is ${budgetMs}. Give milliseconds, 0 or more, or Infinity.`,
    );
  }
  if (!(typeof minConfidence === "number" && minConfidence >= 0 && minConfidence <= 1)) {
    throw new PlaceprintError(
      "option",
      `minConfidence is ${minConfidence}. Give a number from 0 to 1.`,
    );
  }
}
