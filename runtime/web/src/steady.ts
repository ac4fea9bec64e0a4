/** Holds the last name in results of `recognize`. `watch` does that too, and tracks as well. */
import type { Result } from "./result.js";

export const HOLD_SECONDS = 2;

export class Steadier {
  place: string | null = null;
  private lastSeen = 0;

  /** A place is held for `hold` seconds after it was last seen. */
  constructor(private readonly hold = HOLD_SECONDS) {}

  /** Takes in one frame's result, and says whether the place changed. */
  update({ place: named }: Pick<Result, "place">, seconds: number): boolean {
    const before = this.place;
    if (named !== null) [this.place, this.lastSeen] = [named, seconds];
    else if (seconds - this.lastSeen > this.hold) this.place = null;
    return this.place !== before;
  }
}
