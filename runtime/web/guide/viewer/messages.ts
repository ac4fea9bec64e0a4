/** What the camera screen says: a hint on the picture, or a notice in its place. */
import type { Reason } from "../../src/index.js";
import { byId, setText } from "../shared/elements.js";
import { showWord, word } from "../shared/language.js";

/** A hint stays this long, so that it does not flicker. */
const HINT_MS = 1500;
/** Longer than it takes to raise a phone, aim and focus. */
const UNKNOWN_MS = 4000;
const HINTS: Partial<Record<Reason, string>> = {
  ambiguous: "not_sure",
  too_few_keypoints: "too_little",
};

let hinted = -Infinity;
let unknownSince: number | undefined;

/** By the key of the page's word. */
export function showHint(key?: string): void {
  unknownSince = undefined;
  say(key);
}

/** For a frame of the camera that has no name. */
export function showHintFor(reason: Reason): void {
  const now = performance.now();
  // "out_of_time" counts as unknown: an unknown scene is the slowest to search.
  unknownSince = HINTS[reason] ? undefined : (unknownSince ?? now);
  const isUnknown = now - (unknownSince ?? now) > UNKNOWN_MS;
  if (now - hinted > HINT_MS) say(HINTS[reason] ?? (isUnknown ? "not_in_guide" : "point"));
}

export function showLoading(share: number): void {
  const tenths = Math.floor(share * 10); // each change is read aloud
  delete byId("hint").dataset.word;
  setText(byId("hint"), `${word("loading")}${tenths ? ` ${tenths * 10}%` : ""}`);
}

export function showNotice(shown: boolean, problem?: string): void {
  const hopeless = problem === "insecure" || problem === "unsupported";
  byId("notice").hidden = !shown;
  byId("tools").hidden = shown;
  byId("reasons").hidden = problem !== undefined;
  byId("notice-start").hidden = hopeless;
  byId("notice-pick").hidden = hopeless || problem === "no_model";
  showOrClear(byId("problem"), problem);
}

export function shownProblem(): string | undefined {
  return byId("problem").dataset.word;
}

function say(key?: string): void {
  hinted = key ? performance.now() : -Infinity;
  showOrClear(byId("hint"), key);
}

function showOrClear(element: HTMLElement, key?: string): void {
  if (key) return showWord(element, key);
  delete element.dataset.word;
  setText(element, "");
}
