/** The visitor's page: it ties the screens, the camera and the updates together. */
import { Model } from "../offline/model.js";
import { keepUpToDate, type Standing } from "../offline/updates.js";
import { findPlace, guide, type Place } from "../shared/content.js";
import { byId } from "../shared/elements.js";
import { bestLanguage, showWord, titleOf, translated, useLanguage } from "../shared/language.js";
import { recall, remember } from "../shared/preferences.js";
import { noteWanted } from "../viewer/camera.js";
import { Viewer } from "../viewer/viewer.js";
import { keepCardPosition, scrollCard, showCard } from "./card.js";
import { entryAt, forgetList, isTyping, keepListPosition, showList } from "./list.js";
import { follow, forgetPeek, peekedPlace, showPeek } from "./peek.js";
import { isEnlarged, retryPictures } from "./picture.js";
import { isPlaying, play, showPlayer } from "./player.js";
import { addressOf, closeLayer, followRoutes, go, isLayerOpen, leaveCard } from "./routes.js";
import type { Arrival, Route } from "./routes.js";
import { clearSpots, showSpots } from "./spots.js";
import { absorbSecondTaps } from "./taps.js";
import { offerLanguages, showReadiness, showWelcome } from "./welcome.js";

/** For this long after the page has loaded, a card that is not scrolled counts as unread. */
const UNREAD_MS = 3000;
/** What is said of an address whose place this version of the guide lacks. */
const LACKING: Record<Standing, string> = {
  asking: "awaiting_place",
  current: "no_such_place",
  unreachable: "place_not_saved",
};

const model = new Model();
const viewer = new Viewer(model, {
  onSight(sight) {
    const place = sight.place === null ? undefined : findPlace(sight.place);
    if (follow(place)) showPeek(reading?.name);
    showSpots(sight, model.isLeftOver ? undefined : place);
  },
  onBlank(anew) {
    if (anew) forgetPeek();
    if (anew) closeLayer();
    follow(undefined);
    showPeek(reading?.name);
    clearSpots();
  },
});
let route: Route;
let reading: Place | undefined;
let lastOpened = "";
let outdated = false;

const isLost = () => route.screen === "card" && !reading;

/** Shows the route's screen, in the language in use. */
function render(tapped = false): void {
  reading = route.screen === "card" ? findPlace(route.place) : undefined;
  const screen = isLost() ? "list" : route.screen;
  const withCamera = (screen === "card" ? route.origin?.screen : screen) === "camera";
  document.body.dataset.screen = screen;
  for (const id of ["welcome", "list", "card"]) byId(id).hidden = screen !== id;
  byId("viewer").hidden = !withCamera;
  byId("tabs").hidden = screen === "card" && withCamera;
  byId("no-such-place").hidden = !isLost();
  for (const tab of byId("tabs").querySelectorAll<HTMLElement>("a"))
    tab.setAttribute("aria-current", tab.dataset.screen === screen ? "page" : "false");
  const titles = [reading && titleOf(reading), translated(guide.name)];
  document.title = titles.flatMap((title) => title?.value ?? []).join(" · ");
  showPlayer(reading);
  if (reading) showCard(reading);
  if (screen === "list") showList();
  showPeek(reading?.name);
  viewer.setShown(withCamera, tapped);
}

function keepPosition(): void {
  const { screen } = document.body.dataset;
  if (screen === "list") keepListPosition();
  if (screen === "card" && !isEnlarged()) keepCardPosition(route.step);
}

function navigate(next: Route, arrival: Arrival): void {
  const from = document.body.dataset.screen;
  if (from === "list") lastOpened = next.address;
  keepPosition();
  route = next;
  render(arrival === "tap");
  scrollCard(arrival === "return" ? route.step : undefined);
  if (!from) return;
  if (isLost()) lookForUpdate();
  reloadIfDue();
  if (arrival === "tap") focusScreen();
}

/** A screen reader goes on from the new screen's heading, or from the entry that was opened. */
function focusScreen(): void {
  const screen = byId(route.screen === "camera" ? "viewer" : document.body.dataset.screen!);
  const entry = screen.id === "list" ? entryAt(lastOpened) : undefined;
  (entry ?? screen.querySelector("h1"))?.focus({ preventScroll: true });
}

function speak(language: string): void {
  useLanguage(language);
  showWelcome();
  forgetList();
}

/** A new release never interrupts, unless it is needed for the place that was asked for. */
function reloadIfDue(): void {
  const isRead = reading && (performance.now() > UNREAD_MS || byId("card-body").scrollTop > 0);
  const busy = isRead || isPlaying() || isTyping() || isLayerOpen() || viewer.source === "photo";
  if (outdated && (isLost() || !busy)) location.reload();
}

offerLanguages((language) => {
  remember("language", language);
  closeLayer();
  keepPosition();
  speak(language);
  render();
});
speak(bestLanguage([recall("language") ?? [], navigator.languages].flat()));
const lookForUpdate = keepUpToDate(model, {
  onReadiness(readiness) {
    showReadiness(readiness);
    if (readiness.state === "saved") retryPictures();
  },
  onStanding: (standing) => showWord(byId("no-such-place"), LACKING[standing]),
  onOutdated() {
    outdated = true;
    reloadIfDue();
  },
});
followRoutes(navigate);
absorbSecondTaps();
addEventListener("hashchange", focusScreen); // by then, the browser has moved the focus itself
addEventListener("pagehide", keepPosition);
document.addEventListener("visibilitychange", keepPosition); // a phone may drop a hidden page
addEventListener("online", retryPictures);
addEventListener(
  "keydown",
  ({ key }) => key === "Escape" && !closeLayer() && reading && leaveCard(),
);
byId("start").onclick = noteWanted;
byId("card-close").onclick = () => (isEnlarged() ? closeLayer() : leaveCard());
byId("peek-listen").onclick = () => {
  go(addressOf(peekedPlace()!.name));
  play();
};
model.addEventListener("places", () => {
  forgetList();
  forgetPeek();
  keepPosition();
  if (!reading || findPlace(reading.name)) render();
});
