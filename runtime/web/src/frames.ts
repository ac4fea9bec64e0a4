/** From what a caller hands in to what the engine takes, or to a message that says why not. */
import { kindOf, PlaceprintError, shown } from "./errors.js";
import { HAS_VIDEO_FRAMES, type Picture, type Pixels } from "./pixels.js";

/** Plain pixels, or in a browser a video, video frame, image, canvas, bitmap or image file. */
export type Frame = ImageBitmapSource | Pixels;

const MAX_SIDE = 1 << 16;
const MAX_BYTES = 1 << 28;
const PIXELS = "{data, width, height} with 1, 3 or 4 bytes a pixel";
const HAVE_CURRENT_DATA = 2;

const wrong = (message: string) => new PlaceprintError("frame", message);

export async function pictureOf(frame: Frame): Promise<Picture> {
  return isPixels(frame) ? checkedPixels(frame) : (videoFrameOf(frame) ?? bitmapOf(frame));
}

/** It shares the frame's pixels. A bitmap would convert or copy them, on the page's thread. */
function videoFrameOf(frame: ImageBitmapSource): VideoFrame | undefined {
  if (!HAS_VIDEO_FRAMES || !/Video|Canvas|ImageBitmap/.test(kindOf(frame))) return;
  try {
    return new VideoFrame(frame as CanvasImageSource, { timestamp: 0 });
  } catch {
    return; // the attempt at a bitmap tells why
  }
}

function isPixels(frame: unknown): frame is Pixels {
  return typeof frame === "object" && frame !== null && "data" in frame;
}

function checkedPixels({ data, width, height }: Pixels): Pixels {
  if (!["Uint8Array", "Uint8ClampedArray"].includes(kindOf(data)))
    throw wrong(`The frame's data is ${shown(data)}. Give a Uint8Array or Uint8ClampedArray.`);
  for (const [name, side] of Object.entries({ width, height })) {
    if (!Number.isInteger(side) || side < 1)
      throw wrong(`The frame's ${name} is ${shown(side)}. Give a whole number above 0.`);
  }
  if (![1, 3, 4].includes(data.length / (width * height)))
    throw wrong(`${data.length} bytes do not fit ${width}×${height} pixels. Pass ${PIXELS}.`);
  if (Math.max(width, height) > MAX_SIDE || data.length > MAX_BYTES)
    throw wrong("The frame is too large. Shrink it first.");
  return { data, width, height };
}

/** The caller's own frame stays usable. */
async function bitmapOf(frame: ImageBitmapSource): Promise<ImageBitmap> {
  if (typeof createImageBitmap !== "function")
    throw wrong(`The frame is ${shown(frame)}, but Node decodes no pictures. Pass ${PIXELS}.`);
  try {
    return await createImageBitmap(frame);
  } catch (error) {
    throw wrong(whyUnreadable(frame, error));
  }
}

function whyUnreadable(frame: ImageBitmapSource, error: unknown): string {
  const kind = kindOf(frame);
  if (kind === "HTMLVideoElement") {
    const video = frame as HTMLVideoElement;
    if (video.error) return "The video failed to load. Check its address and format.";
    return video.readyState < HAVE_CURRENT_DATA
      ? 'The video has not loaded a frame yet. Wait for its "loadeddata" event.'
      : "The video has no picture. Check that its camera is running.";
  }
  if (kind === "HTMLImageElement") {
    const image = frame as HTMLImageElement;
    if (!image.complete) return "The image has not loaded yet. Await image.decode() first.";
    if (!image.naturalWidth) return "The image failed to load. Check its address and format.";
  }
  if (kind.includes("Canvas") && "width" in frame && !(frame.width && frame.height))
    return "The canvas has no pixels. Give it a width and a height.";
  if (kind === "ImageBitmap" || kind === "VideoFrame")
    return `The ${kind} is closed. Pass an open one.`;
  if (error instanceof TypeError)
    return `The frame is ${shown(frame)}. Pass a video, image, canvas, bitmap or file, or ${PIXELS}.`;
  return "That is not a picture that this browser can read. Try a JPEG or PNG.";
}
