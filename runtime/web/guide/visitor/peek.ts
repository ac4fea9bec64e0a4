/** What follows the camera: the short card below it, and the offer above an open card. */
import type { Place } from "../shared/content.js";
import { byId, fill } from "../shared/elements.js";
import { show, showWord, titleOf, translated } from "../shared/language.js";
import { excerptOf, thumbnailOf } from "./list.js";
import { addressOf } from "./routes.js";

/** The last place stays, to be opened after the phone is lowered. */
let last: Place | undefined;
let inView = false;
/** Whether it came into view beside another place's card. Then its offer stays too. */
let offered = false;

export function peekedPlace(): Place | undefined {
  return last;
}

/** `place` is undefined when none is in view. Says whether that is news. */
export function follow(place: Place | undefined): boolean {
  const news = inView !== Boolean(place) || (place !== undefined && place.name !== last?.name);
  [last, inView] = [place ?? last, Boolean(place)];
  return news;
}

export function forgetPeek(): void {
  [last, inView] = [undefined, false];
}

/** `reading` is the name on the open card, if one is open. */
export function showPeek(reading?: string): void {
  byId("peek").hidden = reading !== undefined;
  byId("peek-empty").hidden = last !== undefined;
  byId("peek-link").hidden = !last;
  byId("peek-listen").hidden = !translated(last?.audio);
  offered =
    last !== undefined && reading !== undefined && last.name !== reading && (inView || offered);
  byId("offer").hidden = !offered;
  // Unseen, and read aloud unless the visitor is busy with a card.
  show(byId("named"), last && inView && reading === undefined ? titleOf(last) : undefined).hidden =
    false;
  if (!last) return;
  for (const id of ["peek-link", "offer"]) byId<HTMLAnchorElement>(id).href = addressOf(last.name);
  for (const id of ["peek-title", "offer-title"]) show(byId(id), titleOf(last));
  for (const id of ["peek-label", "offer-label"])
    showWord(byId(id), inView ? "in_view" : "last_seen");
  byId("peek").classList.toggle("in-view", inView);
  show(byId("peek-text"), translated(last.label?.artist) ?? excerptOf(last));
  fill(byId("peek-picture"), translated(last.picture) ? [thumbnailOf(last)] : []);
}
