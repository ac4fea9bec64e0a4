/** What a recognizer answers. The fields, and their names, are those of Python's `Result`. */

export type Reason = "matched" | "unknown" | "ambiguous" | "too_few_keypoints" | "out_of_time";
export type Point = [x: number, y: number];
export type Cut = "resolution" | "keypoints" | "places";
/** A place's place.toml. */
export type Info = Record<string, unknown>;

export interface Candidate {
  place: string;
  /** Rises with its probability, and is the model's `threshold` at 0.9. 0 if not verified. */
  score: number;
}

/** One of the [[spots]] of a place's place.toml, in the frame's pixels. */
export interface Spot {
  index: number;
  title: string;
  text: string;
  x: number;
  y: number;
}

/** As OpenCV's, in metres from the place's middle. The rotation is 3 rows of 3. */
export interface Pose {
  rotation: number[][];
  translation: number[];
  distance: number;
}

/** One of the places that a frame shows. `Result` says what each field means. */
export interface Match extends Pick<
  Result,
  "confidence" | "photo" | "homography" | "spots" | "pose"
> {
  place: string;
  outline: Point[];
}

/** What `watch` makes of a frame and those before it. */
export interface Sighting {
  seconds: number;
  /** The place to show: this frame's, or what the last frames add up to, or one that is held. */
  place: string | null;
  changed: boolean;
  /** For that place. It has an outline only if this very frame shows it. */
  steady: Result;
  /** What was recognized or tracked in this very frame. */
  result: Result;
  /** The frame was only tracked, with no search among the places. */
  tracked: boolean;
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
  /** The photo that the outline belongs to, and 3 rows of 3 from its pixels to the frame's. */
  photo: string | null;
  homography: number[][] | null;
  spots: Spot[];
  /** If the place has a width, and the option `camera` is given. */
  pose: Pose | null;
  /** Every place that the frame shows, with `place` first. */
  matches: Match[];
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
    photo: null,
    homography: null,
    spots: [],
    pose: null,
    matches: [],
  };
}

/** A frame's result under a name that the frame itself does not show. */
export function heldIn(
  result: Result,
  place: string | null,
  confidence: number,
  info: Info,
): Result {
  const { candidates, shortlist, timings_ms, cut, keypoints } = result;
  const reason = place === null ? "unknown" : "matched";
  return {
    ...passedOver(),
    candidates,
    shortlist,
    timings_ms,
    cut,
    keypoints,
    place,
    reason,
    confidence,
    info,
  };
}
