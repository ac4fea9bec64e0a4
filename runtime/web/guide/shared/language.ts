/** The language in use, and putting words and texts on the page in it. */
import { guide, type Inline, type Place, type Prose, type Translated } from "./content.js";
import { fill, make, setText } from "./elements.js";

export interface Said<Value = string> {
  value: Value;
  /** Its own language, which is another one where a translation is missing. */
  lang: string;
}

const tags = guide.languages.map(({ tag }) => tag);
const primary = (tag: string) => tag.split("-")[0];
let language = tags[0];

/** The first of the wanted languages that the guide has, or a regional twin of it. */
export function bestLanguage(wanted: readonly string[]): string {
  // On Linux, a browser may pass on a system's name for a locale, such as "en-US@posix".
  for (const tag of wanted.map((tag) => tag.toLowerCase().replace(/[^a-z\d-].*/, ""))) {
    const twins = tags.filter((own) => primary(own) === primary(tag));
    const script = (tag: string) => new Intl.Locale(tag).maximize().script;
    if (twins.includes(tag)) return tag;
    if (twins.length) return twins.find((own) => script(own) === script(tag)) ?? twins[0];
  }
  return tags.includes("en") ? "en" : tags[0];
}

export function useLanguage(tag: string): void {
  language = document.documentElement.lang = tag;
  document.documentElement.dir = guide.languages.find((own) => own.tag === tag)?.rtl
    ? "rtl"
    : "ltr";
  for (const element of document.querySelectorAll<HTMLElement>("[data-word]"))
    showWord(element, element.dataset.word!);
  for (const element of document.querySelectorAll<HTMLElement>("[data-label]"))
    element.setAttribute("aria-label", word(element.dataset.label!));
}

export function currentLanguage(): string {
  return language;
}

export function translated<Value>(values: Translated<Value> = {}): Said<Value> | undefined {
  const lang = [language, primary(language), ...tags].find((tag) => values[tag]);
  return lang === undefined ? undefined : { value: values[lang], lang };
}

export function titleOf(place: Place): Said {
  return translated(place.title) ?? { value: place.name, lang: tags[0] };
}

/** One of the page's own words, by its key in words/en.toml. */
export function word(key: string): string {
  return guide.words[key][language] ?? guide.words[key].en;
}

/** The element then follows changes of language. */
export function showWord(element: HTMLElement, key: string): void {
  element.dataset.word = key;
  element.lang = guide.words[key][language] ? language : "en";
  setText(element, word(key));
}

export function show<Kind extends HTMLElement>(element: Kind, said: Said | undefined): Kind {
  setText(element, said?.value ?? "");
  return Object.assign(element, { lang: said?.lang ?? language, dir: "auto", hidden: !said });
}

export function showParagraphs(element: HTMLElement, said: Said<Prose> | undefined): HTMLElement {
  const { value = [], lang } = said ?? {};
  const paragraphs = typeof value === "string" ? value.split(/\n\s*\n/).map((p) => [p]) : value;
  fill(
    element,
    paragraphs.map((parts) => make("p", { lang, dir: "auto" }, ...parts.map(nodeOf))),
  );
  return element;
}

/** A link to another site leaves the guide open, with its audio and its camera. */
export const OUTWARD = { target: "_blank", rel: "noopener noreferrer" };

function nodeOf(part: Inline): Node | string {
  if (typeof part === "string") return part;
  const { tag, href, children } = part;
  return make(tag, href ? { href, ...OUTWARD } : {}, ...children.map(nodeOf));
}
