/** What the page says and draws about the place in view. */
import type { Point, Reason, Result } from "../src/index.js";
import { byId, detailsOf, setText, titleOf } from "./elements.js";

export const HINTS: Record<Reason, string> = {
  matched: "Hold still…",
  unknown: "Nothing recognized. Point the camera at a place.",
  ambiguous: "Not sure which place this is. Try closer, or from another side.",
  too_few_keypoints: "Too little to see. Point the camera at a place, in good light.",
  out_of_time: "Nothing recognized. Point the camera at a place.",
};

const status = byId("status");
const last = byId("last");

export function showPlace({ place, info }: Result): void {
  const title = titleOf(place ?? "", info);
  setText(status, title);
  setText(byId("last-title"), title);
  status.className = "named";
  last.hidden = true;
  byId("details").replaceChildren(...detailsOf(info));
}

/** The last place stays below the hint, to be read after the phone is lowered. */
export function showHint(hint: string): void {
  setText(status, hint);
  status.className = "";
  last.hidden = !byId("last-title").textContent;
}

export function showProblem(problem: unknown): void {
  setText(byId("problem"), problem instanceof Error ? problem.message : String(problem));
}

/** `fill` says whether the picture covers the screen, as the camera's does, or fits inside it. */
export function showOutline(
  outline: Point[] | null,
  [width, height]: Point = [1, 1],
  fill = true,
): void {
  const overlay = byId("overlay");
  overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
  overlay.setAttribute("preserveAspectRatio", fill ? "xMidYMid slice" : "xMinYMin meet");
  byId("outline").setAttribute("points", outline?.join(" ") ?? "");
}
