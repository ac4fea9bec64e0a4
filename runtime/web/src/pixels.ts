/** How the pixels of each kind of picture get into the engine's memory, as a pp_frame. */
import type { Core, Struct } from "./core.js";
import { foreignPicture } from "./errors.js";

/** Rows without padding, of 1 (grey), 3 (RGB) or 4 (RGBA) bytes a pixel. An ImageData is one. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

/** What the engine is handed. Whoever reads a bitmap or a video frame closes it. */
export type Picture = Pixels | ImageBitmap | VideoFrame;

type TurnedFrame = VideoFrame & { rotation: number; flip: boolean };

/** Only a browser that reports it is known to hide no rotation in a VideoFrame. */
export const HAS_VIDEO_FRAMES =
  typeof VideoFrame === "function" && "rotation" in VideoFrame.prototype;

/** A larger picture is shrunk by a canvas first, since the engine's memory is never given back. */
const MOST_COPIED_BYTES = 1 << 26;
/** Pixels that stand for a picture, since to look at all would cost as much as recognizing. */
const SAMPLES = 4096;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** Most video has black at 16 and white at 235. This table moves them to 0 and 255. */
const FULL_RANGE = Uint8ClampedArray.from({ length: 256 }, (_, luma) => ((luma - 16) * 255) / 219);
/**
 * The engine brightens a dim picture by its mean, which a black of 16 inflates. Under this mean,
 * that would cost over a quarter of the contrast. Above it, the table is not worth its time.
 */
const DIM_LUMA = 64;

let context: OffscreenCanvasRenderingContext2D | undefined;

/** The address of a pp_frame in that room. `side` is the longest that the engine has use for. */
export function writeFrame(core: Core, picture: Picture, side: number, room: string): number {
  const [full_width, full_height] = sizeOf(picture);
  const { data, width, height } = "data" in picture ? picture : drawn(picture, side);
  const pixels = core.copy(`pixels of the ${room}`, data);
  const layout = layoutOf(width, height, data.length / (width * height));
  return core.write("pp_frame", { ...layout, pixels, full_width, full_height }, room);
}

/** The same, but where the browser allows it with one plain copy. That is far faster than a canvas. */
export async function copyFrame(
  core: Core,
  picture: Picture,
  side: number,
  room: string,
): Promise<number> {
  if ("data" in picture) return writeFrame(core, picture, side, room);
  const copy = HAS_VIDEO_FRAMES && (await copied(core, picture, room).catch(() => undefined));
  if (!copy) return writeFrame(core, picture, side, room);
  picture.close();
  return core.write("pp_frame", copy, room);
}

/** Nothing, if the picture's bytes are not what it looks like. Of YUV, the engine reads the luma. */
async function copied(
  core: Core,
  picture: ImageBitmap | VideoFrame,
  room: string,
): Promise<Struct | undefined> {
  const frame = new VideoFrame(picture, { timestamp: 0 }) as TurnedFrame;
  try {
    const { rotation, flip } = frame;
    const { width, height } = frame.visibleRect!;
    const shown = sizeOf(frame);
    const [full_width, full_height] = rotation % 180 ? shown.reverse() : shown;
    const stretched = Math.abs((full_width * height) / (full_height * width) - 1) > 0.01;
    const format = frame.format ?? "";
    const step = /^(I4..|NV12)$/.test(format) ? 1 : /^(RGB|BGR)[AX]$/.test(format) ? 4 : 0;
    const size = step && frame.allocationSize();
    if (!size || size > MOST_COPIED_BYTES || flip || stretched) return undefined;

    const pixels = core.room(`pixels of the ${room}`, size);
    const bytes = new Uint8Array(core.c.memory.buffer, pixels, size);
    await frame.copyTo(bytes);
    if (format.endsWith("A") && !isOpaque(bytes)) return undefined;
    if (step === 1 && frame.colorSpace.fullRange === false)
      stretchIfDim(bytes.subarray(0, width * height));
    const order = format.startsWith("BGR") && { pixels: pixels + 2, channel_stride: -1 };
    const layout = layoutOf(width, height, step);
    return { ...layout, pixels, ...order, full_width, full_height, rotation };
  } finally {
    frame.close();
  }
}

/** The number of the nth sampled pixel. They are spread evenly, and follow no row or column. */
function sampled(n: number, pixels: number): number {
  return Math.floor(((n * GOLDEN_RATIO) % 1) * pixels);
}

function isOpaque(rgba: Uint8Array): boolean {
  for (let n = 0; n < SAMPLES; n++)
    if (rgba[4 * sampled(n, rgba.length / 4) + 3] < 255) return false;
  return true;
}

function stretchIfDim(luma: Uint8Array): void {
  let total = 0;
  for (let n = 0; n < SAMPLES; n++) total += luma[sampled(n, luma.length)];
  if (total >= DIM_LUMA * SAMPLES) return;
  for (let i = 0; i < luma.length; i++) luma[i] = FULL_RANGE[luma[i]];
}

/** RGBA over white, with a long side under twice `side`. */
function drawn(picture: ImageBitmap | VideoFrame, side: number): Pixels {
  const fitting = side / Math.max(...sizeOf(picture));
  const scale = fitting > 0.5 ? 1 : fitting; // the engine shrinks far faster than a canvas does
  const [width, height] = sizeOf(picture).map((n) => Math.round(n * scale) || 1);
  if (context?.canvas.width !== width || context.canvas.height !== height) {
    context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
    context.fillStyle = "white";
    context.imageSmoothingQuality = "high";
  }
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0, width, height);
  picture.close();
  try {
    return context.getImageData(0, 0, width, height);
  } catch (cause) {
    context = undefined; // a picture from another origin leaves it unreadable for good
    throw (cause as Error).name === "SecurityError" ? foreignPicture(cause) : cause;
  }
}

function sizeOf(picture: Picture): number[] {
  return "displayWidth" in picture
    ? [picture.displayWidth, picture.displayHeight]
    : [picture.width, picture.height];
}

/** For `step` bytes a pixel. */
function layoutOf(width: number, height: number, step: number): Struct {
  const strides = { row_stride: width * step, pixel_stride: step, channel_stride: 1 };
  return { width, height, channels: Math.min(step, 3), ...strides };
}
