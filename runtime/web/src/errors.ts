export type Fault =
  "insecure" | "unsupported" | "download" | "model" | "frame" | "option" | "closed";

/** Every error of the library. Its message names the cause and the way out. */
export class PlaceprintError extends Error {
  override name = "PlaceprintError";

  constructor(
    readonly fault: Fault,
    message: string,
  ) {
    super(message);
  }
}

export function damaged(cause: string): PlaceprintError {
  return new PlaceprintError(
    "model",
    `The model is damaged (${cause}). It needs to be published again.`,
  );
}
