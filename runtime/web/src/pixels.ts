/** Pixels, and how the worker reads them from a bitmap. */

/** Rows without padding, of 1 (grey), 3 (RGB) or 4 (RGBA) bytes a pixel. An ImageData is one. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
}

let context: OffscreenCanvasRenderingContext2D | undefined;

/** RGBA over white, with a long side under twice `side`. It closes the bitmap. */
export function readBitmap(bitmap: ImageBitmap, side: number): Pixels {
  const fitting = side / Math.max(bitmap.width, bitmap.height);
  const scale = fitting > 0.5 ? 1 : fitting; // the engine shrinks far faster than a canvas does
  const [width, height] = [bitmap.width, bitmap.height].map((n) => Math.round(n * scale) || 1);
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
