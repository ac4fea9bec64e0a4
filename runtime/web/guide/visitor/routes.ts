/** The page's addresses, and its entries in the browser's history. */
import { recallInTab, rememberInTab } from "../shared/preferences.js";

type Screen = "welcome" | "camera" | "list";

/** What the history keeps with an address. */
interface Entry {
  /** One more than that of the entry before it. */
  step: number;
  /** For a card: the screen that it was opened from, over however many other cards. */
  origin?: { screen: Screen; step: number };
  /** An extra entry for an open note or enlarged picture, so that Back closes it. */
  isLayer?: true;
}

export interface Route extends Entry {
  address: string;
  screen: Screen | "card";
  /** For a card. */
  place: string;
}

/** By a tap within this very call, by an address from elsewhere, or by Back, Forward or a reload. */
export type Arrival = "tap" | "address" | "return";

let route: Route;
let onRoute: (route: Route, arrival: Arrival) => void;
let hideLayer: (() => void) | undefined;
/** Going back takes a moment, in which a second Close would go twice as far. */
let goingBack = false;

export function addressOf(place: string): string {
  // A file name that is not valid Unicode would make the encoder throw.
  return `#place=${encodeURIComponent(place.replace(/\p{Surrogate}/gu, "?"))}`;
}

/** Calls `listener` now, and for each other route. */
export function followRoutes(listener: typeof onRoute): void {
  onRoute = listener;
  addEventListener("popstate", readHistory);
  // Left to the browser, a link would be followed after its tap, and too late to start a camera.
  addEventListener("click", (event) => {
    const address = (event.target as Element).closest("a[href^='#']")?.getAttribute("href");
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(address);
  });
  readHistory();
}

export function go(address: string): void {
  if (address === route.address) return void closeLayer();
  const entry = entryAfter(route, address);
  write(entry, hideLayer ? "replaceState" : "pushState", address);
  arrive(entry, "tap");
}

/** To the screen that the card was opened from: back, if the history still reaches that far. */
export function leaveCard(): void {
  if (goingBack) return;
  const { origin } = route;
  if (!origin || origin.step < (recallInTab<number>("oldest step") ?? 0))
    return go(`#${origin?.screen ?? "list"}`);
  goingBack = true;
  history.go(origin.step - (history.state as Entry).step);
}

/** For a note or a picture over the screen. Back, or leaving the screen, calls `hide`. */
export function openLayer(hide: () => void): void {
  if (hideLayer) hideLayer();
  else write({ step: route.step + 1, origin: route.origin, isLayer: true }, "pushState");
  hideLayer = hide;
}

/** Says whether one was open. */
export function closeLayer(): boolean {
  if (!dropLayer()) return false;
  goingBack = true;
  history.back();
  return true;
}

export function isLayerOpen(): boolean {
  return hideLayer !== undefined;
}

function dropLayer(): boolean {
  const hide = hideLayer;
  hideLayer = undefined;
  hide?.();
  return hide !== undefined;
}

function readHistory(): void {
  goingBack = false;
  const kept = history.state as Entry | null;
  const isSame = route?.address === currentAddress();
  if (!kept) {
    const entry = isSame ? route : entryAfter(route, currentAddress(), Number(isLayerOpen()));
    write(entry, "replaceState");
    if (!isSame) arrive(entry, "address");
  } else if (kept.isLayer) {
    // Forward or a reload led to the entry of a layer that is no longer open, so step off it.
    if (!isSame) arrive({ ...kept, step: kept.step - 1 }, "return");
    history.back();
  } else if (isSame && kept.step === route.step) dropLayer();
  else arrive(kept, "return");
}

function arrive({ step, origin }: Entry, arrival: Arrival): void {
  dropLayer();
  goingBack = false;
  const address = currentAddress();
  const place = decoded(/^#place=(.*)/.exec(address)?.[1] ?? "");
  route = { step, origin, address, screen: screenOf(address), place };
  onRoute(route, arrival);
}

function entryAfter(before: Route | undefined, address: string, between = 0): Entry {
  if (!before) return { step: 0 };
  const { screen, step } = before;
  const origin = screen === "card" ? before.origin : { screen, step };
  return { step: step + between + 1, origin: screenOf(address) === "card" ? origin : undefined };
}

/** A browser keeps 50 entries or so, and a new one then pushes the oldest out. */
function write(entry: Entry, how: "pushState" | "replaceState", address?: string): void {
  history[how](entry, "", address);
  rememberInTab("oldest step", entry.step - (history.length - 1));
}

function currentAddress(): string {
  return location.hash || "#";
}

function screenOf(address: string): Route["screen"] {
  if (address.startsWith("#place=")) return "card";
  return address === "#camera" ? "camera" : address === "#list" ? "list" : "welcome";
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // typed by hand, with a bare "%"
  }
}
