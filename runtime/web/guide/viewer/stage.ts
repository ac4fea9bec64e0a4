/** The picture on the screen: the frames that are taken from it, and the outline drawn over it. */
import type { Point } from "../../src/index.js";
import { byId } from "../shared/elements.js";

/** Pixels on the long side: more than a recognizer uses, and few enough for any phone's canvas. */
const VIDEO_SIDE = 1280;
const PHOTO_SIDE = 2048;

export const video = byId<HTMLVideoElement>("video");
export const photo = byId<HTMLCanvasElement>("photo");
const visible = document.createElement("canvas");

/** The part of the camera's picture that is on the screen, or nothing if none is. */
export function visibleFrame(): HTMLCanvasElement | undefined {
  const { videoWidth, videoHeight, clientWidth, clientHeight } = video;
  if (video.readyState < video.HAVE_CURRENT_DATA || !clientWidth || !clientHeight) return;
  const zoom = Math.max(clientWidth / videoWidth, clientHeight / videoHeight); // object-fit: cover
  const [width, height] = [clientWidth / zoom, clientHeight / zoom].map(Math.round);
  const [left, top] = [videoWidth - width, videoHeight - height].map((spare) => spare >> 1);
  sized(visible, width, height, VIDEO_SIDE).drawImage(
    video,
    ...([left, top, width, height] as const),
    ...([0, 0, visible.width, visible.height] as const),
  );
  return visible;
}

/** Throws if the file is not a whole picture. */
export async function drawPhoto(file: File, wanted: () => boolean): Promise<void> {
  const bitmap = await createImageBitmap(file);
  if (wanted()) {
    const context = sized(photo, bitmap.width, bitmap.height, PHOTO_SIDE);
    context.fillStyle = "white";
    context.fillRect(0, 0, photo.width, photo.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, photo.width, photo.height);
    fitTo(photo);
  }
  bitmap.close();
}

function sized(canvas: HTMLCanvasElement, width: number, height: number, side: number) {
  const scale = Math.min(1, side / Math.max(width, height));
  const size = [width, height].map((length) => Math.max(1, Math.round(length * scale)));
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  return canvas.getContext("2d")!;
}

/** Gives the layer of outline and spots the shape of the frame that they belong to. */
export function fitTo({ width, height }: HTMLCanvasElement): void {
  byId("picture").style.setProperty("--shape", String(width / height));
}

/**
 * `corners` are shares of the frame. What lies outside them is dimmed. A line is drawn only if all
 * of it shows, since the sides of a larger outline would cross the picture as stray lines.
 */
export function showOutline(corners: Point[] = []): void {
  const points = isConvex(corners) ? corners.join(" ") : "";
  const whole = corners.flat().every((share) => share >= 0 && share <= 1);
  byId("surround").setAttribute("d", points && `M0,0H1V1H0ZM${points}Z`);
  byId("outline").setAttribute("points", whole ? points : "");
}

/** A view from a steep angle can fold an outline over itself. */
function isConvex(corners: Point[]): boolean {
  const turns = corners.map(([ax, ay], i) => {
    const [[bx, by], [cx, cy]] = [1, 2].map((ahead) => corners[(i + ahead) % corners.length]);
    return (bx - ax) * (cy - by) - (by - ay) * (cx - bx);
  });
  return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
}
