/** The camera loop. It follows what is on the screen, and rests while that stays the same. */
import type { Recognizer, Result, Sighting } from "../../src/index.js";
import { visibleFrame } from "./stage.js";
import { hasMoved } from "./stillness.js";

/** At most 15 frames a second: enough to follow a hand, and kind to the battery. */
const FRAME_MS = 66;
/**
 * A still picture gets this many frames, which last until the engine searches it a second time. Then
 * it gets one in a while, in case it came into focus.
 */
const SETTLING_FRAMES = 9;
const GLANCE_MS = 3000;
const RESTING_FRAME_MS = 250;
const LONGEST_FRAME_MS = 1000;

export interface Sight {
  result: Result;
  /** What the result's points are measured in. */
  frame: HTMLCanvasElement;
  /** The place to show, which does not flicker as the result's own does. */
  place: string | null;
  /** Whether the result is an earlier one, of the same still picture. */
  resting: boolean;
}

/** Names `only` those places, if they are given. Runs until `wanted` says no more. */
export async function watch(
  recognizer: Recognizer,
  only: string[] | undefined,
  wanted: () => boolean,
  onSight: (sight: Sight) => void,
): Promise<void> {
  // Its time starts from 0 again, which makes the recognizer forget the last camera.
  let [settled, looked, clock] = [0, performance.now(), 0];
  let seen: Sighting | undefined;
  while (wanted()) {
    const frame = visibleFrame();
    if (frame && hasMoved(frame)) settled = 0;
    const resting = settled >= SETTLING_FRAMES && performance.now() - looked < GLANCE_MS;
    const pause = new Promise((done) => setTimeout(done, resting ? RESTING_FRAME_MS : FRAME_MS));
    if (frame && !resting) {
      // The watch's clock leaves the rests out, since nothing happened in them.
      clock += Math.min(performance.now() - looked, LONGEST_FRAME_MS);
      looked = performance.now();
      seen = await recognizer.watch(frame, { seconds: clock / 1000, only });
      if (seen.result.reason !== "out_of_time") settled++;
    } else if (frame && seen && seen.place !== seen.result.place) {
      // The watch needs more frames to confirm a new name, or to let go of an old one.
      settled = SETTLING_FRAMES - 1;
    }
    if (frame && seen && wanted())
      onSight({ result: seen.result, frame, place: seen.place, resting });
    await pause;
  }
}
