/** The page's addresses, and the way back from a card. */

export interface Route {
  screen: "welcome" | "camera" | "list" | "card";
  /** For a card. */
  place: string;
  /** Whether a card was opened from the camera, which then keeps running above it. */
  overCamera: boolean;
  /** How many steps back lies the screen that a card was opened from, or 0 if none does. */
  depth: number;
}

export function addressOf(place: string): string {
  // A file name that is not valid Unicode would make the encoder throw.
  return `#place=${encodeURIComponent(place.replace(/\p{Surrogate}/gu, "?"))}`;
}

/** The route in the address bar. A new entry in the history takes its origin from `before`. */
export function readRoute(before?: Route): Route {
  const hash = location.hash.slice(1);
  if (!hash.startsWith("place=")) {
    const screen = hash === "camera" || hash === "list" ? hash : "welcome";
    return { screen, place: "", overCamera: false, depth: 0 };
  }
  const origin = (history.state as Pick<Route, "overCamera" | "depth"> | null) ?? {
    overCamera: before?.screen === "camera" || Boolean(before?.overCamera),
    depth: before && (before.screen !== "card" || before.depth) ? before.depth + 1 : 0,
  };
  history.replaceState(origin, "");
  return { screen: "card", place: decoded(hash.slice("place=".length)), ...origin };
}

export function leaveCard({ depth }: Route): void {
  if (depth) history.go(-depth);
  else location.hash = "list";
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // typed by hand, with a bare "%"
  }
}
