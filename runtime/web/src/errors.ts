export type Fault =
  "insecure" | "unsupported" | "download" | "model" | "frame" | "option" | "storage" | "closed";

/** Every error of the library. Its message names the cause and the way out. */
export class PlaceprintError extends Error {
  override name = "PlaceprintError";

  constructor(
    readonly fault: Fault,
    message: string,
    options?: { cause: unknown },
  ) {
    super(message, options);
  }
}

/** What the engine threw, as an error of the library. */
export function engineFailure(error: unknown): PlaceprintError {
  if (error instanceof PlaceprintError) return error;
  return new PlaceprintError(
    "unsupported",
    `The recognizer failed (${String(error)}). Memory may be short. Load it again.`,
  );
}

export function foreignPicture(cause: unknown): PlaceprintError {
  return new PlaceprintError(
    "frame",
    'The picture is from another origin, so the browser hides its pixels. Serve it with CORS, and set crossOrigin = "anonymous".',
    { cause },
  );
}

/** An object's built-in kind. Unlike `instanceof`, it also knows those of another window. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** A wrong value, for a message. */
export function shown(value: unknown): string {
  if (typeof value === "string") return `the string ${JSON.stringify(value.slice(0, 60))}`;
  if (typeof value === "bigint") return `the BigInt ${value}`;
  if (Object(value) !== value) return String(value);
  const kind = kindOf(value);
  if (kind === "Promise") return "a Promise that was not awaited";
  return `${/^([AEIO]|HTML)/.test(kind) ? "an" : "a"} ${kind}`;
}
