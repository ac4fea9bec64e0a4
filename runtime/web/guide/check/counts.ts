/** Counting what the camera made of a place, and the verdict that follows from the counts. */
import type { Result } from "../../src/index.js";

/** The share of frames that must name a place for a visitor to see a steady name. */
const STEADY_SHARE = 0.6;

export interface Counts {
  frames: number;
  named: number;
  /** Summed over the named frames. */
  confidence: number;
  /** The frames that got no name, by their reason. */
  missed: Partial<Record<Result["reason"], number>>;
  /** The other places that it was named as. */
  mistakenFor: string[];
  /** Whether these are of a finished test, in which the owner said what was in view. */
  tested: boolean;
}

export interface Finding {
  verdict: "again" | "good" | "seen" | "open";
  advice: string;
}

export function noCounts(): Counts {
  return { frames: 0, named: 0, confidence: 0, missed: {}, mistakenFor: [], tested: false };
}

/** One more frame, which shows `subject`. */
export function count(
  counts: Counts,
  subject: string,
  { place, reason, confidence }: Result,
): void {
  counts.frames++;
  if (place === subject) {
    counts.named++;
    counts.confidence += confidence;
  } else if (place === null) counts.missed[reason] = (counts.missed[reason] ?? 0) + 1;
  else if (!counts.mistakenFor.includes(place)) counts.mistakenFor.push(place);
}

/** Only a test gives a verdict, since on a walk nobody knows which frames were missed. */
export function findingOf(counts: Counts, titleOf: (place: string) => string): Finding {
  const { frames, named, missed, mistakenFor, tested } = counts;
  const again = (advice: string): Finding => ({ verdict: "again", advice });
  const mostly = (reason: Result["reason"]) => 2 * (missed[reason] ?? 0) > frames - named;
  if (!tested) {
    const advice = named < STEADY_SHARE * frames ? "It was often in doubt, so test it." : "";
    return { verdict: named ? "seen" : "open", advice };
  }
  if (mistakenFor.length)
    return again(
      `Named as ${mistakenFor.map(titleOf).join(", ")}. Add photos of what sets it apart.`,
    );
  if (named >= STEADY_SHARE * frames) return { verdict: "good", advice: "" };
  if (mostly("out_of_time"))
    return again("This phone ran out of time. A photo from where you stand is found sooner.");
  if (mostly("too_few_keypoints"))
    return again("The camera sees too little. Add light, or photograph it with what is around it.");
  if (mostly("ambiguous"))
    return again("It is in doubt from here. Add a closer photo of what sets it apart.");
  return again("It is missed from here. Add a photo from where you stand, in this light.");
}
