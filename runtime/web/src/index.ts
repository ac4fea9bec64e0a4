/** placeprint in JavaScript: `Recognizer.load(model)`, then `recognize(frame)`. */
export type { Source } from "./download.js";
export { PlaceprintError, type Fault } from "./errors.js";
export type { Frame } from "./frames.js";
export type { LoadOptions, RecognizeOptions, WatchOptions } from "./options.js";
export type { Pixels } from "./pixels.js";
export { Recognizer } from "./recognizer.js";
export type {
  Candidate,
  Cut,
  Info,
  Learned,
  Match,
  Point,
  Pose,
  Reason,
  Result,
  Sighting,
  Spot,
} from "./result.js";
export { Steadier } from "./steady.js";
