/** What a recognizer answers. The fields, and their names, are those of Python's `Result`. */

export type Reason = "matched" | "unknown" | "ambiguous" | "too_few_keypoints" | "out_of_time";
export type Point = [x: number, y: number];
export type Cut = "resolution" | "keypoints" | "places";
/** A place's place.toml. */
export type Info = Record<string, unknown>;

export interface Candidate {
  place: string;
  /** The geometric evidence: about 1 for each good inlier, and 0 if it was not verified. */
  score: number;
}

export interface Result {
  place: string | null;
  reason: Reason;
  /** From 0 to 1: how sure it is that the first candidate is right. */
  confidence: number;
  /** Best first, and filled even when `place` is null. */
  candidates: Candidate[];
  /** The leading places, as ranked before verification. */
  shortlist: string[];
  /** Each stage, and "total": from pixels in to result out. */
  timings_ms: Record<string, number>;
  /** What the budget took away. */
  cut: Cut[];
  keypoints: number;
  inliers: number;
  /** The corners of the named place's matched photo, in the frame's pixels. */
  outline: Point[] | null;
  info: Info;
  /** The named place is seen as in a mirror, as some front cameras show it. */
  mirrored: boolean;
  inlier_points: Point[];
}

/** What teaching found. The place is stored whatever this says. */
export interface Learned {
  place: string;
  /** That it has been taught, counting earlier ones. */
  photos: number;
  /** The score of a careless view of the new photos. */
  quality: number;
  /** That is too little: they lack texture. */
  plain: boolean;
  /** Places that it can be confused with. */
  alike: string[];
  /** Those of them that it cannot be told from, so that neither is named. */
  twins: string[];
}

/** The answer to a frame that a newer one took the place of. */
export function passedOver(): Result {
  return {
    place: null,
    reason: "out_of_time",
    confidence: 0,
    candidates: [],
    shortlist: [],
    timings_ms: { total: 0 },
    cut: ["resolution", "keypoints", "places"],
    keypoints: 0,
    inliers: 0,
    outline: null,
    info: {},
    mirrored: false,
    inlier_points: [],
  };
}
