/** placeprint in a browser: `Recognizer.load(url)`, then `recognize(frame)`. */
export { PlaceprintError, type Fault } from "./errors.js";
export type { RecognizeOptions } from "./messages.js";
export type { Pixels } from "./pixels.js";
export { Recognizer, type Frame, type LoadOptions } from "./recognizer.js";
export type { Candidate, Cut, Info, Point, Reason, Result } from "./result.js";
export { Steadier } from "./steady.js";
