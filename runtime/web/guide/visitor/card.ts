/** A place's card. Only the visitor ever changes it, never the camera. */
import { places, type Place } from "../shared/content.js";
import { byId, fill, make } from "../shared/elements.js";
import { show, showParagraphs, titleOf, translated, word } from "../shared/language.js";
import { loadAudio } from "./player.js";
import { addressOf } from "./routes.js";

export function showCard(place: Place): void {
  const picture = translated(place.picture)?.value;
  const { file: src, width, height } = picture ?? {};
  // A new element, since the old one would show the last place until this picture has come.
  fill(byId("card-picture"), picture ? [make("img", { src, width, height, alt: "" })] : []);
  show(byId("card-group"), translated(place.group));
  show(byId("card-title"), titleOf(place));
  showParagraphs(byId("card-text"), translated(place.text));
  showSpots(place);
  showLink(place);
  showNext(place);
  loadAudio(place);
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
  const properties = { href: link.value, target: "_blank", rel: "noopener noreferrer" };
  const label = [word("more"), " ", make("small", { dir: "ltr" }, host)];
  fill(byId("card-link"), [make("a", { className: "button", ...properties }, ...label)]);
}

function showNext(place: Place): void {
  const all = places();
  const next = all.includes(place) ? all[all.indexOf(place) + 1] : undefined;
  byId("card-next").hidden = !next;
  if (!next) return;
  byId<HTMLAnchorElement>("card-next").href = addressOf(next.name);
  show(byId("next-title"), titleOf(next));
}
