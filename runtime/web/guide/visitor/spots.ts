/** Spots on the picture, and the note that a tap on one opens. */
import type { Point, Spot } from "../../src/index.js";
import { guide, hasPublishedModel, type Place, type Prose } from "../shared/content.js";
import { byId, make } from "../shared/elements.js";
import { show, showParagraphs, titleOf, translated, word, type Said } from "../shared/language.js";
import type { Sight } from "../viewer/watching.js";
import { closeLayer, openLayer } from "./routes.js";
import { spaced } from "./spacing.js";

/** A spot outlasts a few frames without its place, so that a thumb on its way still finds it. */
const LINGER_MS = 1000;
/** As in guide.css. */
const SPOT_PX = 48;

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
  const { clientWidth: width, clientHeight: height } = byId("picture");
  const points = inside.map(({ x, y }): Point => [
    (x * width) / frame.width,
    (y * height) / frame.height,
  ]);
  spaced(points, SPOT_PX, [width, height]).forEach(([x, y], i) => {
    const spot = inside[i];
    // The same element from frame to frame, or a tap would begin on one and end on another.
    const button = buttons.get(spot.index) ?? addButton(spot.index);
    const [title, text] = wordsOf(spot, place);
    button.setAttribute("aria-label", `${spot.index + 1} ${title.value}`);
    button.style.left = `${(100 * x) / width}%`;
    button.style.top = `${(100 * y) / height}%`;
    button.onclick = () => openNote(button, place, title, text);
  });
}

export function clearSpots(): void {
  byId("spots").replaceChildren();
  buttons.clear();
}

function addButton(index: number): HTMLButtonElement {
  const number = make("span", { className: "number" }, String(index + 1));
  const button = make("button", { type: "button", className: "spot" }, number);
  buttons.set(index, button);
  return byId("spots").appendChild(button);
}

/** The content's words, unless the model was replaced by itself and has other spots there. */
function wordsOf(spot: Spot, place: Place): [Said, Said<Prose>] {
  const lang = guide.languages[0].tag;
  const listed = place.spots?.[spot.index];
  const own = hasPublishedModel() || listed?.title?.[lang] === spot.title ? listed : undefined;
  return [
    translated(own?.title) ?? { value: spot.title || word("spots"), lang },
    translated(own?.text) ?? { value: own ? "" : spot.text, lang },
  ];
}

/** It stays wherever the camera goes, so it says which place it is about. */
function openNote(button: HTMLElement, place: Place, title: Said, text: Said<Prose>): void {
  openLayer(() => (byId("spot").hidden = true));
  opener = button;
  show(byId("spot-place"), titleOf(place));
  show(byId("spot-title"), title);
  showParagraphs(byId("spot-text"), text.value ? text : undefined);
  byId("spot").hidden = false;
  byId("spot-body").scrollTop = 0;
  byId("spot-body").focus();
}

byId("spot-close").onclick = () => {
  closeLayer();
  opener?.focus();
};
