/** Whether the camera's picture has changed, judged on a tiny copy. */

const SIDE = 24;
/** In levels of 255: above a sensor's noise in the tiny copy, and below a hand's smallest move. */
const NOISE = 2;

const tiny = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
const context = tiny.getContext("2d", { willReadFrequently: true })!;
context.imageSmoothingQuality = "high";
let before = { data: new Uint8ClampedArray(), shape: 0 };

/** Since the last time that this said yes, so that a slow drift adds up. */
export function hasMoved(frame: HTMLCanvasElement): boolean {
  context.drawImage(frame, 0, 0, SIDE, SIDE);
  const now = {
    data: context.getImageData(0, 0, SIDE, SIDE).data,
    shape: frame.width / frame.height,
  };
  const change = now.data.reduce((sum, level, i) => sum + Math.abs(level - before.data[i]), 0);
  if (now.shape === before.shape && change <= NOISE * 3 * SIDE * SIDE) return false;
  before = now;
  return true;
}
