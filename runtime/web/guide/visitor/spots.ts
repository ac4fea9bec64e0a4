/** Spots on the picture, and the note that a tap on one opens. */
import type { Spot } from "../../src/index.js";
import { guide, hasPublishedModel, type Place } from "../shared/content.js";
import { byId, make } from "../shared/elements.js";
import { show, showParagraphs, translated, word, type Said } from "../shared/language.js";
import type { Sight } from "../viewer/watching.js";

/** A spot outlasts a few frames without its place, so that a thumb on its way still finds it. */
const LINGER_MS = 1000;

const buttons = new Map<number, HTMLButtonElement>();
let owner: string | undefined;
let seen = 0;
let opener: HTMLElement | undefined;

export function showSpots({ result, frame }: Sight, place: Place | undefined): void {
  if (place?.name !== owner || (result.place !== owner && performance.now() - seen > LINGER_MS))
    clearSpots();
  if (!place || result.place !== place.name) return;
  [owner, seen] = [place.name, performance.now()];
  const inside = result.spots.filter(
    ({ x, y }) => x >= 0 && y >= 0 && x <= frame.width && y <= frame.height,
  );
  for (const [index, button] of buttons) button.hidden = !inside.some((s) => s.index === index);
  for (const spot of inside) {
    // The same element from frame to frame, or a tap would begin on one and end on another.
    const button = buttons.get(spot.index) ?? addButton(spot.index);
    const [title, text] = wordsOf(spot, place);
    button.setAttribute("aria-label", `${spot.index + 1} ${title.value}`);
    button.style.left = `${(100 * spot.x) / frame.width}%`;
    button.style.top = `${(100 * spot.y) / frame.height}%`;
    button.onclick = () => openNote(button, title, text);
  }
}

export function clearSpots(): void {
  byId("spots").replaceChildren();
  buttons.clear();
}

/** Says whether a note was open. Until then it stays, wherever the camera goes. */
export function closeNote(): boolean {
  const wasOpen = isNoteOpen();
  byId("spot").hidden = true;
  return wasOpen;
}

export function isNoteOpen(): boolean {
  return !byId("spot").hidden;
}

function addButton(index: number): HTMLButtonElement {
  const number = make("span", { className: "number" }, String(index + 1));
  const button = make("button", { type: "button", className: "spot" }, number);
  buttons.set(index, button);
  return byId("spots").appendChild(button);
}

/** The content's words, unless the model was replaced by itself and has other spots there. */
function wordsOf(spot: Spot, place: Place): [Said, Said] {
  const lang = guide.languages[0].tag;
  const listed = place.spots?.[spot.index];
  const own = hasPublishedModel() || listed?.title?.[lang] === spot.title ? listed : undefined;
  return [
    translated(own?.title) ?? { value: spot.title || word("spots"), lang },
    translated(own?.text) ?? { value: own ? "" : spot.text, lang },
  ];
}

function openNote(button: HTMLElement, title: Said, text: Said): void {
  opener = button;
  show(byId("spot-title"), title);
  showParagraphs(byId("spot-text"), text.value ? text : undefined);
  byId("spot").hidden = false;
  byId("spot-body").scrollTop = 0;
  byId("spot-body").focus();
}

byId("spot-close").onclick = () => {
  closeNote();
  opener?.focus();
};
