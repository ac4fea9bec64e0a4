/** The page's end of a worker that holds an engine. */
import type { Call } from "./engine.js";
import { foreignPicture, kindOf, PlaceprintError, type Fault } from "./errors.js";
import type { Link } from "./host.js";

export type Request = { name: Call; values: unknown[] };
/** Each request gets exactly one, in order. */
export type Reply = ({ value: unknown } | { fault: Fault; message: string }) & {
  /** The request's pixels, handed back: new memory costs more than a copy into old. */
  spare?: ArrayBuffer;
};

export class WorkerLink implements Link {
  private readonly worker: Worker;
  private readonly listeners: ((reply: Reply) => void)[] = [];
  private ended?: Reply;
  private spare?: ArrayBuffer;

  constructor(script: URL) {
    const message =
      script.protocol === "blob:"
        ? "The worker could not be run. Allow `worker-src blob:` in the page's policy, or set `assets`."
        : `${script.pathname} could not be run. Check the connection, and that it is on the page's origin.`;
    try {
      this.worker = new Worker(script, { type: "module" });
    } catch (cause) {
      throw new PlaceprintError("download", message, { cause });
    }
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.spare = data.spare;
      this.listeners.shift()?.(data);
    };
    this.worker.onerror = () => this.end({ fault: "download", message });
  }

  async call(name: Call, ...given: unknown[]): Promise<never> {
    const reply = this.ended ?? (await new Promise<Reply>((done) => this.post(name, given, done)));
    if ("fault" in reply) throw new PlaceprintError(reply.fault, reply.message);
    return reply.value as never;
  }

  close(): void {
    this.end({ fault: "closed", message: "The recognizer is closed. Load another." });
  }

  private post(name: Call, given: unknown[], listener: (reply: Reply) => void): void {
    const transfer: Transferable[] = [];
    const values = given.map((value) => {
      if (["ArrayBuffer", "ImageBitmap", "VideoFrame"].includes(kindOf(value)))
        transfer.push(value as object);
      if (!(value instanceof Object && "data" in value)) return value;
      // Posting a view would copy all of the buffer that it lies in.
      const own = value.data as Uint8Array;
      const fits = this.spare?.byteLength === own.length;
      const data = new Uint8Array(fits ? this.spare! : new ArrayBuffer(own.length));
      this.spare = undefined;
      data.set(own);
      transfer.push(data.buffer);
      return { ...value, data };
    });
    try {
      this.worker.postMessage({ name, values } satisfies Request, transfer);
    } catch (cause) {
      throw foreignPicture(cause);
    }
    this.listeners.push(listener);
  }

  private end(reply: Reply): void {
    this.worker.terminate();
    this.ended ??= reply;
    this.spare = undefined;
    for (const listener of this.listeners.splice(0)) listener(reply);
  }
}
