/** What the library and its worker say to each other. Each request gets exactly one reply. */
import type { Fault } from "./errors.js";
import type { Pixels } from "./pixels.js";
import type { Info, Result } from "./result.js";

export interface RecognizeOptions {
  /** The deadline for this frame, inside the worker. `Infinity` lifts it. */
  budgetMs?: number;
  /** Name a place only from this confidence, 0 to 1. */
  minConfidence?: number;
}

export interface Opened {
  places: string[];
  info: Info[];
}

export type Request =
  | { model: ArrayBuffer; core: ArrayBuffer; onnxruntime: ArrayBuffer }
  | ({ frame: ImageBitmap | Pixels } & RecognizeOptions);

export type Reply = { value: Opened | Result } | { fault: Fault; message: string };
