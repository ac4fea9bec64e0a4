/** The list of places, in groups, with a search. */
import { places, type Place } from "../shared/content.js";
import { byId, fill, icon, make, setText } from "../shared/elements.js";
import { currentLanguage, show, titleOf, translated, word } from "../shared/language.js";
import { addressOf } from "./routes.js";

const search = byId<HTMLInputElement>("search");
let groups: { section: HTMLElement; entries: { item: HTMLElement; words: string }[] }[] = [];
let stale = true;

/** The list is made again when it is next shown. */
export function forgetList(): void {
  stale = true;
}

export function showList(): void {
  if (!stale) return;
  stale = false;
  search.placeholder = word("search");
  const grouped = new Map<string, Place[]>();
  for (const place of places()) {
    const key = Object.values(place.group ?? {})[0] ?? "";
    if (!grouped.has(key)) grouped.set(key, []);
    grouped.get(key)!.push(place);
  }
  const pictured = places().some((place) => translated(place.picture));
  const others =
    grouped.size > 1 ? { value: word("other_places"), lang: currentLanguage() } : undefined;
  groups = [...grouped]
    .sort(([a], [b]) => Number(!a) - Number(!b))
    .map(([, members]) => {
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
  filter();
}

/** The place's small picture, or an empty frame that keeps the titles in line. */
export function thumbnailOf(place: Place): HTMLElement {
  const picture = translated(place.picture)?.value;
  return picture
    ? make("img", { className: "thumbnail", loading: "lazy", alt: "", src: picture.thumbnail })
    : make("span", { className: "thumbnail" }, icon("photo"));
}

function itemOf(place: Place, pictured: boolean): HTMLElement {
  const text = translated(place.text);
  const start = text && { ...text, value: text.value.slice(0, 200) };
  const lines = [
    show(make("strong"), titleOf(place)),
    show(make("span", { ariaHidden: "true" }), start),
  ];
  const link = make("a", { className: "entry", href: addressOf(place.name) });
  if (pictured) link.append(thumbnailOf(place));
  link.append(make("span", { className: "lines" }, ...lines));
  if (translated(place.audio)) link.append(icon("audio"));
  return make("li", {}, link);
}

/** A title is found in any language, since the label on the wall may be in another. */
function wordsOf(place: Place): string {
  const spots = place.spots?.flatMap(({ title, text }) => [title, text]) ?? [];
  const texts = [place.group, place.text, ...spots].map((text) => translated(text)?.value);
  return folded([place.name, ...Object.values(place.title ?? {}), ...texts].join(" "));
}

/** Without case and accents, which are slow to type on a phone. */
function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{Mn}|['’]/gu, "")
    .toUpperCase();
}

function filter(): void {
  const wanted = folded(search.value).split(/\s+/).filter(Boolean);
  let found = 0;
  for (const { section, entries } of groups) {
    const before = found;
    for (const { item, words } of entries) {
      item.hidden = !wanted.every((part) => words.includes(part));
      found += Number(!item.hidden);
    }
    section.hidden = found === before;
  }
  const count = found ? `${word("found")}: ${found}` : word("nothing_found");
  setText(byId("found"), wanted.length ? count : "");
}

search.oninput = () => {
  filter();
  byId("list-body").scrollTop = 0;
};
byId("search-form").onsubmit = (event) => {
  event.preventDefault();
  search.blur(); // puts the keyboard away
};
