/** The camera loop. It recognizes what is on the screen, and rests while that stays the same. */
import { Steadier, type Recognizer, type Result } from "../../src/index.js";
import { visibleFrame } from "./stage.js";
import { hasMoved } from "./stillness.js";

/** At most 15 frames a second: enough to follow a hand, and kind to the battery. */
const FRAME_MS = 66;
/** A still picture gets this many frames, and then one in a while, in case it came into focus. */
const SETTLING_FRAMES = 6;
const GLANCE_MS = 3000;
const RESTING_FRAME_MS = 250;

export interface Sight {
  result: Result;
  /** What the result's points are measured in. */
  frame: HTMLCanvasElement;
  /** The place to show, which does not flicker as the result's own does. */
  place: string | null;
  /** Whether the result is an earlier one, of the same still picture. */
  resting: boolean;
}

/** Runs until `wanted` says no more. */
export async function watch(
  recognizer: Recognizer,
  wanted: () => boolean,
  onSight: (sight: Sight) => void,
): Promise<void> {
  const steadier = new Steadier();
  let [settled, looked] = [0, 0];
  let result: Result | undefined;
  while (wanted()) {
    const frame = visibleFrame();
    if (frame && hasMoved(frame)) settled = 0;
    const resting = settled >= SETTLING_FRAMES && performance.now() - looked < GLANCE_MS;
    const pause = new Promise((done) => setTimeout(done, resting ? RESTING_FRAME_MS : FRAME_MS));
    if (frame && !resting) {
      result = await recognizer.recognize(frame);
      looked = performance.now();
      if (result.reason !== "out_of_time") settled++;
    }
    if (frame && result && wanted()) {
      steadier.update(result, performance.now() / 1000);
      onSight({ result, frame, place: steadier.place, resting });
    }
    await pause;
  }
}
