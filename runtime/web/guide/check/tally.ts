/** Counting what the camera made of each place, and the advice that follows from the counts. */
import type { Result } from "../../src/index.js";
import { recall, remember } from "../shared/preferences.js";

/** Fewer frames than these prove nothing. */
export const ENOUGH_FRAMES = 5;
/** The page shows a name once three frames of five agree. */
const STEADY_SHARE = 0.6;

export interface Counts {
  frames: number;
  named: number;
  /** Summed over the named frames. */
  confidence: number;
  inliers: number;
  ambiguous: number;
  plain: number;
  /** The other places that it was named as. */
  mistakenFor: string[];
  /** Whether the owner said that this place was in view, so that its misses were counted too. */
  tested: boolean;
}

export interface Finding {
  verdict: "again" | "open" | "good";
  advice: string;
}

export class Tally {
  private counts = new Map<string, Counts>();

  /** A walk outlasts a reload, but not its model. */
  constructor(private readonly model: string) {
    const kept = JSON.parse(recall("walk") ?? "{}") as {
      model?: string;
      counts: [string, Counts][];
    };
    if (kept.model === model) this.counts = new Map(kept.counts);
  }

  of(place: string): Counts {
    const zeros = { frames: 0, named: 0, confidence: 0, inliers: 0, ambiguous: 0, plain: 0 };
    return this.counts.get(place) ?? { ...zeros, mistakenFor: [], tested: false };
  }

  /** Without `expected`, a frame counts for the place that it named or was unsure of. */
  add({ place, reason, candidates, confidence, inliers }: Result, expected?: string): void {
    const subject =
      expected ?? place ?? (reason === "ambiguous" ? candidates[0]?.place : undefined);
    if (subject === undefined || reason === "out_of_time") return;
    const counts = this.of(subject);
    if (counts.tested && expected === undefined) return;
    counts.tested = expected !== undefined;
    counts.frames++;
    if (place === subject) {
      counts.named++;
      counts.confidence += confidence;
      counts.inliers += inliers;
    } else if (place !== null && !counts.mistakenFor.includes(place))
      counts.mistakenFor.push(place);
    counts.ambiguous += Number(reason === "ambiguous");
    counts.plain += Number(reason === "too_few_keypoints");
    this.counts.set(subject, counts);
  }

  forget(place: string): void {
    this.counts.delete(place);
  }

  clear(): void {
    this.counts.clear();
  }

  save(): void {
    remember("walk", JSON.stringify({ model: this.model, counts: [...this.counts] }));
  }
}

export function findingOf(counts: Counts, titleOf: (place: string) => string): Finding {
  const { frames, named, ambiguous, plain, mistakenFor, tested } = counts;
  const again = (advice: string): Finding => ({ verdict: "again", advice });
  if (mistakenFor.length)
    return again(
      `Named as ${mistakenFor.map(titleOf).join(", ")}. Add photos of what sets it apart.`,
    );
  if (frames < ENOUGH_FRAMES && !tested) return { verdict: "open", advice: "" };
  if (named >= STEADY_SHARE * frames) return { verdict: "good", advice: "" };
  if (2 * plain > frames - named)
    return again("The camera sees too little. Add light, or photograph it with what is around it.");
  if (2 * ambiguous > frames - named)
    return again("It is in doubt from here. Add a closer photo of what sets it apart.");
  return again("It is missed from here. Add a photo from where you stand, in this light.");
}
