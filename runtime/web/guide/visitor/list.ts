/** The list of places, in groups, with a search. */
import { places, plainText, type Place } from "../shared/content.js";
import { byId, fill, icon, make, setText } from "../shared/elements.js";
import { currentLanguage, show, titleOf, translated, word, type Said } from "../shared/language.js";
import { recallInTab, rememberInTab } from "../shared/preferences.js";
import { addressOf } from "./routes.js";
import { matcher, searchable } from "./search.js";

interface Position {
  search: string;
  top: number;
  /** The first entry in sight and its y on the screen. Unlike `top`, they survive an update. */
  entry?: [address: string, top: number];
}

const body = byId("list-body");
const search = byId<HTMLInputElement>("search");
let groups: { section: HTMLElement; entries: { item: HTMLElement; words: string }[] }[] = [];
let stale = true;

/** The one order of the list and of Next: a group stands where its first place does. */
export function groupedPlaces(): Place[][] {
  const grouped = new Map<string, Place[]>();
  for (const place of places()) {
    const key = Object.values(place.group ?? {})[0] ?? "";
    if (!grouped.has(key)) grouped.set(key, []);
    grouped.get(key)!.push(place);
  }
  return [...grouped].sort(([a], [b]) => Number(!a) - Number(!b)).map(([, members]) => members);
}

/** The list is made again when it is next shown. */
export function forgetList(): void {
  stale = true;
}

/** With the search and the scroll position that it was left with. */
export function showList(): void {
  const { search: typed = "", top = 0, entry } = recallInTab<Position>("list") ?? {};
  if (search.value !== typed) search.value = typed;
  if (stale) makeList();
  filter();
  body.scrollTop = top;
  const box = entry && entryAt(entry[0])?.getBoundingClientRect();
  if (top && box?.height) body.scrollTop += box.top - entry![1];
}

export function keepListPosition(): void {
  const edge = body.getBoundingClientRect().top;
  const first = links().find((link) => link.getBoundingClientRect().bottom > edge);
  const entry: Position["entry"] = first && [first.hash, first.getBoundingClientRect().top];
  rememberInTab("list", { search: search.value, top: body.scrollTop, entry } satisfies Position);
}

export function entryAt(address: string): HTMLElement | undefined {
  return links().find(({ hash }) => hash === address);
}

export function isTyping(): boolean {
  return document.activeElement === search;
}

/** The place's small picture, or an empty frame that keeps the titles in line. */
export function thumbnailOf(place: Place): HTMLElement {
  const picture = translated(place.picture)?.value;
  return picture
    ? make("img", { className: "thumbnail", loading: "lazy", alt: "", src: picture.thumbnail })
    : make("span", { className: "thumbnail" }, icon("photo"));
}

/** The start of its text. */
export function excerptOf(place: Place): Said | undefined {
  const text = translated(place.text);
  return text && { ...text, value: plainText(text.value).slice(0, 200) };
}

function links(): HTMLAnchorElement[] {
  return [...byId("groups").querySelectorAll("a")];
}

function makeList(): void {
  stale = false;
  search.placeholder = word("search");
  const grouped = groupedPlaces();
  const pictured = places().some((place) => translated(place.picture));
  const others =
    grouped.length > 1 ? { value: word("other_places"), lang: currentLanguage() } : undefined;
  groups = grouped.map((members) => {
    const entries = members.map((place) => ({
      item: itemOf(place, pictured),
      words: wordsOf(place),
    }));
    const list = make("ul");
    fill(
      list,
      entries.map(({ item }) => item),
    );
    const heading = show(make("h2"), translated(members[0].group) ?? others);
    return { section: make("section", {}, heading, list), entries };
  });
  fill(
    byId("groups"),
    groups.map(({ section }) => section),
  );
}

function itemOf(place: Place, pictured: boolean): HTMLElement {
  const lines = [
    show(make("strong"), titleOf(place)),
    show(make("div", { className: "artist" }), translated(place.label?.artist)),
    show(make("span", { ariaHidden: "true" }), excerptOf(place)),
  ];
  const link = make("a", { className: "entry", href: addressOf(place.name) });
  if (pictured) link.append(thumbnailOf(place));
  link.append(make("div", { className: "lines" }, ...lines));
  if (translated(place.audio)) link.append(icon("audio"));
  return make("li", {}, link);
}

/** What its card shows, and its title in any language, since the wall may have another. */
function wordsOf(place: Place): string {
  const spots = place.spots?.flatMap(({ title, text }) => [title, text]) ?? [];
  const texts = [place.group, place.text, ...Object.values(place.label ?? {}), ...spots];
  const titles = new Set([titleOf(place).value, ...Object.values(place.title ?? {})]);
  const shown = texts.map((text) => plainText(translated(text)?.value ?? ""));
  return searchable([...titles, ...shown].join(" "));
}

function filter(): void {
  const matches = matcher(search.value);
  let found = 0;
  for (const { section, entries } of groups) {
    const before = found;
    for (const { item, words } of entries) {
      item.hidden = matches ? !matches(words) : false;
      found += Number(!item.hidden);
    }
    section.hidden = found === before;
  }
  const count = found ? `${word("found")}: ${found}` : word("nothing_found");
  setText(byId("found"), matches ? count : "");
}

search.oninput = () => {
  filter();
  body.scrollTop = 0;
};
byId("search-form").onsubmit = (event) => {
  event.preventDefault();
  search.blur(); // puts the keyboard away
};
