/** The visitor's page: it ties the screens, the camera and the updates together. */
import { Model } from "../offline/model.js";
import { keepUpToDate } from "../offline/updates.js";
import { findPlace, guide, placeFrom, type Place } from "../shared/content.js";
import { byId } from "../shared/elements.js";
import { bestLanguage, titleOf, translated, useLanguage } from "../shared/language.js";
import { recall, remember } from "../shared/preferences.js";
import { Viewer } from "../viewer/viewer.js";
import { showCard } from "./card.js";
import { forgetList, showList } from "./list.js";
import { follow, forgetPeek, peekedPlace, showPeek } from "./peek.js";
import { isPlaying, loadAudio, pause, play } from "./player.js";
import { addressOf, leaveCard, readRoute } from "./routes.js";
import { clearSpots, closeNote, isNoteOpen, showSpots } from "./spots.js";
import { offerLanguages, showReadiness, showWelcome } from "./welcome.js";

/** A card that has been open for less than this is not being read yet. */
const UNREAD_MS = 3000;

const model = new Model();
const viewer = new Viewer(model, {
  onSight(sight) {
    const { place: name, result } = sight;
    const known = name === peekedPlace()?.name ? peekedPlace() : undefined;
    const place =
      name === null ? undefined : (known ?? findPlace(name) ?? placeFrom(name, result.info));
    if (follow(place)) showPeek(reading?.name);
    showSpots(sight, place);
  },
  onBlank(anew) {
    if (anew) forgetPeek();
    if (anew) closeNote();
    follow(undefined);
    showPeek(reading?.name);
    clearSpots();
  },
});
let route = readRoute();
let reading: Place | undefined;
let listPosition = { top: 0, address: "" };
let outdated = false;

/** Shows the route's screen, in the language in use. */
function render(): void {
  const peeked = peekedPlace()?.name === route.place ? peekedPlace() : undefined;
  reading = route.screen === "card" ? (findPlace(route.place) ?? peeked) : undefined;
  const lost = route.screen === "card" && !reading;
  const screen = lost ? "list" : route.screen;
  const withCamera = screen === "camera" || (screen === "card" && route.overCamera);
  document.body.dataset.screen = screen;
  for (const id of ["welcome", "list", "card"]) byId(id).hidden = screen !== id;
  byId("viewer").hidden = !withCamera;
  byId("tabs").hidden = screen === "card" && withCamera;
  byId("no-such-place").hidden = !lost;
  for (const tab of byId("tabs").querySelectorAll<HTMLElement>("a"))
    tab.setAttribute("aria-current", tab.dataset.screen === screen ? "page" : "false");
  const titles = [reading && titleOf(reading), translated(guide.name)];
  document.title = titles.flatMap((title) => title?.value ?? []).join(" · ");
  if (reading) showCard(reading);
  else pause();
  if (screen === "list") showList();
  showPeek(reading?.name);
  viewer.setShown(withCamera);
}

function navigate(): void {
  if (route.screen === "list")
    listPosition = { top: byId("list-body").scrollTop, address: location.hash };
  route = readRoute(route);
  closeNote();
  if (reloadIfDue()) return;
  render();
  byId("card-body").scrollTop = 0;
  // A screen reader goes on from the new screen's heading, or from the entry that was opened.
  const screen = byId(route.screen === "camera" ? "viewer" : document.body.dataset.screen!);
  const entry = [...screen.querySelectorAll<HTMLAnchorElement>("li a")].find(
    ({ hash }) => hash === listPosition.address,
  );
  (entry ?? screen.querySelector("h1"))?.focus({ preventScroll: true });
  if (route.screen === "list") byId("list-body").scrollTop = listPosition.top;
}

function speak(language: string): void {
  useLanguage(language);
  closeNote();
  showWelcome();
  forgetList();
  render();
}

/** A new release never interrupts: it waits until no card, note, photo or search is open. */
function reloadIfDue(): boolean {
  const unread = performance.now() < UNREAD_MS && !byId("card-body").scrollTop && !isPlaying();
  const searching = route.screen === "list" && byId<HTMLInputElement>("search").value;
  const busy = (route.screen === "card" && !unread) || isNoteOpen() || viewer.source === "photo";
  if (!outdated || busy || searching) return false;
  location.reload();
  return true;
}

offerLanguages((language) => {
  remember("language", language);
  speak(language);
});
speak(bestLanguage([recall("language") ?? [], navigator.languages].flat()));
addEventListener("hashchange", navigate);
addEventListener(
  "keydown",
  ({ key }) => key === "Escape" && !closeNote() && reading && leaveCard(route),
);
byId("start").onclick = () => Viewer.allowCamera();
byId("card-close").onclick = () => leaveCard(route);
byId("peek-listen").onclick = () => {
  loadAudio(peekedPlace()!);
  play(); // within the tap itself, as Safari demands
  location.hash = addressOf(peekedPlace()!.name);
};
model.addEventListener("places", () => {
  forgetList();
  forgetPeek();
  if (!reading || (findPlace(reading.name) && !isPlaying())) render();
});
void keepUpToDate(model, {
  onReadiness: showReadiness,
  onOutdated() {
    outdated = true;
    reloadIfDue();
  },
});
