/** A place that does not flicker. It repeats placeprint/steady.py. */
import type { Result } from "./result.js";

const WINDOW = 5;
const AGREEING = 3;

export class Steadier {
  place: string | null = null;
  private recent: (string | null)[] = [];
  private lastSeen = 0;

  /** A place is held for `hold` seconds after it was last seen. */
  constructor(private readonly hold = 2) {}

  /** Takes in one frame's result, and says whether the place changed. */
  update({ place: named }: Pick<Result, "place">, seconds: number): boolean {
    const before = this.place;
    this.recent = [...this.recent, named].slice(-WINDOW);
    if (
      named !== null &&
      (named === before || this.recent.filter((name) => name === named).length >= AGREEING)
    ) {
      this.place = named;
      this.lastSeen = seconds;
    } else if (before !== null && seconds - this.lastSeen > this.hold) {
      this.place = null;
      this.recent = this.recent.filter((name) => name !== before);
    }
    return this.place !== before;
  }
}
