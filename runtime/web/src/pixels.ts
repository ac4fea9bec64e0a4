/** Frames, and how the worker turns them into pixels. */
import { PlaceprintError } from "./errors.js";

/** Rows without padding, of 1 (grey), 3 (RGB) or 4 (RGBA) bytes a pixel. An ImageData is one. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

const MAX_SIDE = 1 << 16;
const MAX_BYTES = 1 << 28;

export function checkPixels({ data, width, height }: Pixels): void {
  const bytes = data instanceof Uint8Array || data instanceof Uint8ClampedArray;
  const sized = [width, height].every((side) => Number.isInteger(side) && side > 0);
  if (!bytes || !sized || ![1, 3, 4].includes(data.length / (width * height))) {
    throw new PlaceprintError(
      "frame",
      "The pixels do not fit their size. Pass {data, width, height} with 1, 3 or 4 bytes a pixel.",
    );
  }
  if (Math.max(width, height) > MAX_SIDE || data.length > MAX_BYTES) {
    throw new PlaceprintError("frame", "The frame is too large. Shrink it first.");
  }
}

let context: OffscreenCanvasRenderingContext2D | undefined;

/** RGBA over white, shrunk by a whole factor to under twice `side`, as Python reads a file. */
export function readBitmap(bitmap: ImageBitmap, side: number): Pixels {
  const factor = Math.max(1, Math.floor(Math.max(bitmap.width, bitmap.height) / side));
  const [width, height] = [bitmap.width, bitmap.height].map((n) => Math.ceil(n / factor));
  if (context?.canvas.width !== width || context.canvas.height !== height) {
    context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })!;
    context.fillStyle = "white";
    context.imageSmoothingQuality = "high";
  }
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}
