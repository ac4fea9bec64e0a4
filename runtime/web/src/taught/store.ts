/** Where a file of taught places, or a map, is kept. The engine reads and makes its bytes. */
import { PlaceprintError } from "../errors.js";

export const HEADER_BYTES = 32;

/** `bytes` take the place of all from `offset` on, and `header` that of the start. */
export interface Change {
  offset: number;
  bytes: Uint8Array;
  header: Uint8Array;
}

/** Differs for each state of the file, and is empty if there is none. */
export type Stamp = string;

export interface Store {
  /** For messages. */
  name: string;
  stamp(): Promise<Stamp>;
  read(): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** Wholly or not at all. It gives nothing, and changes nothing, if the stamp is another by now. */
  write(expected: Stamp, change: Change): Promise<Stamp | undefined>;
  /** Other writers may wait from a `write` until this, so that a slow one's second try succeeds. */
  endTurn?(): Promise<void>;
}

export function storageFailure(
  store: Store,
  cause: unknown,
  wayOut = "set `taught`",
): PlaceprintError {
  if (cause instanceof PlaceprintError) return cause;
  return new PlaceprintError(
    "storage",
    `${store.name} cannot be used (${String(cause)}). Free some space, or ${wayOut}.`,
    { cause },
  );
}
