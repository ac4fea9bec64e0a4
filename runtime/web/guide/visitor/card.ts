/** A place's card. Only the visitor ever changes it, never the camera. */
import { guide, type Place } from "../shared/content.js";
import { byId, fill, make } from "../shared/elements.js";
import { OUTWARD, show, showParagraphs, titleOf, translated, word } from "../shared/language.js";
import { recallInTab, rememberInTab } from "../shared/preferences.js";
import { groupedPlaces } from "./list.js";
import { showPicture } from "./picture.js";
import { addressOf } from "./routes.js";

interface Position {
  top: number;
  transcriptOpen: boolean;
}

const body = byId("card-body");
const transcript = byId<HTMLDetailsElement>("transcript");

export function showCard(place: Place): void {
  showPicture(place);
  byId("off-display").hidden = !place.offDisplay;
  show(byId("card-group"), place.offDisplay ? undefined : translated(place.group));
  show(byId("card-title"), titleOf(place));
  showLabel(place);
  showParagraphs(byId("card-text"), translated(place.text));
  showParagraphs(byId("transcript-text"), translated(place.transcript));
  transcript.hidden = !translated(place.transcript);
  showSpots(place);
  showLink(place);
  showNext(place);
}

/** For the card at this step of the history. */
export function keepCardPosition(step: number): void {
  const position: Position = { top: body.scrollTop, transcriptOpen: transcript.open };
  rememberInTab(`card ${step}`, position);
}

/** To where the card at this step was left, or else to the top. */
export function scrollCard(step?: number): void {
  const position = step === undefined ? undefined : recallInTab<Position>(`card ${step}`);
  transcript.open = position?.transcriptOpen ?? false;
  body.scrollTop = position?.top ?? 0;
}

function showLabel({ label = {} }: Place): void {
  const lines = guide.label.flatMap(({ key, heading }) => {
    const [name, value] = [translated(heading), translated(label[key])];
    const line = make("p", {}, ...(name ? [show(make("b"), name), " "] : []));
    line.append(show(make("bdi"), value));
    line.dataset.key = key;
    return value ? [line] : [];
  });
  fill(byId("card-label"), lines);
}

function showSpots({ spots = [] }: Place): void {
  const items = spots.flatMap((spot, index) => {
    const [title, text] = [translated(spot.title), translated(spot.text)];
    const item = make(
      "li",
      {},
      make("span", { className: "number" }, String(index + 1)),
      make(
        "div",
        {},
        show(make("h3"), title),
        showParagraphs(make("div", { className: "prose" }), text),
      ),
    );
    return title || text ? [item] : [];
  });
  fill(byId("card-spot-list"), items);
  byId("card-spots").hidden = !items.length;
}

/** Only an http or https address becomes a link. */
function showLink(place: Place): void {
  const link = translated(place.link);
  const host = link && /^https?:\/\/(?:www\.)?([^/?#\s]+)/i.exec(link.value)?.[1];
  if (!host) return fill(byId("card-link"), [show(make("p"), link)]);
  const properties = { className: "button", href: link.value, ...OUTWARD };
  const label = [word("more"), " ", make("small", { dir: "ltr" }, host)];
  fill(byId("card-link"), [make("a", properties, ...label)]);
}

function showNext(place: Place): void {
  const all = groupedPlaces().flat();
  const next = all.includes(place) ? all[all.indexOf(place) + 1] : undefined;
  byId("card-next").hidden = !next;
  if (!next) return;
  byId<HTMLAnchorElement>("card-next").href = addressOf(next.name);
  show(byId("next-title"), titleOf(next));
}
