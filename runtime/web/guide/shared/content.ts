/** The owner's content, which `placeprint site` writes into content.js. */
import type { Info } from "../../src/index.js";

/** By language tag, in lower case. */
export type Translated<Value = string> = Record<string, Value>;

/** Text, or a part of it in italics, in bold or linked. An `href` is http, https, mailto or tel. */
export type Inline = string | { tag: "em" | "strong" | "a"; href?: string; children: Inline[] };

/**
 * A longer text. With Markdown in it, it is a list of paragraphs. Without, it is a string, in which
 * an empty line starts a paragraph. In both, "\n" breaks a line, and no string is ever HTML.
 */
export type Prose = string | Inline[][];

export interface Picture {
  file: string;
  thumbnail: string;
  width: number;
  height: number;
}

export interface Place {
  name: string;
  title?: Translated;
  /** Tells it from other places of the same title, on the owner's pages. */
  distinction?: string;
  /** Plain texts, by the keys of the guide's `label`. */
  label?: Record<string, Translated | undefined>;
  text?: Translated<Prose>;
  link?: Translated;
  group?: Translated;
  picture?: Translated<Picture>;
  /** What the picture shows, for those who cannot see it. */
  alt?: Translated;
  audio?: Translated;
  transcript?: Translated<Prose>;
  spots?: { title?: Translated; text?: Translated<Prose> }[];
  /** It is not listed and the camera does not name it, but its address still opens its card. */
  offDisplay?: true;
}

interface Guide {
  name: Translated;
  welcome: Translated<Prose>;
  logo: { file: string; size: [number, number] } | null;
  /** The first is that of texts which name none. */
  languages: { tag: string; rtl: boolean }[];
  words: Record<string, Translated>;
  /**
   * The lines of a place's label, in the owner's order. The keys "artist", "date", "medium",
   * "size", "credit" and "number" come without a heading, and every other key has the owner's.
   */
  label: { key: string; heading?: Translated }[];
  model: { files: string[]; digest: string; bytes: number };
  /** Whether the texts were taken from the model, so that another model brings its own. */
  fromModel: boolean;
  hasQrSheet: boolean;
  places: Place[];
}

export const guide = (self as unknown as { GUIDE: Guide }).GUIDE;

const published = new Map(guide.places.map((place) => [place.name, place]));
let current = published;

/** Those on display, in the owner's order. */
export function places(): Place[] {
  return [...current.values()].filter((place) => !place.offDisplay);
}

/** On display or not. A typed address may spell an accent in the other of Unicode's two ways. */
export function findPlace(name: string): Place | undefined {
  const isMeant = (place: Place) => place.name.normalize() === name.normalize();
  return current.get(name) ?? [...current.values()].find(isMeant);
}

/** Without its italics, bold and links, as for a search. */
export function plainText(prose: Prose): string {
  const joined = (parts: Inline[]): string =>
    parts.map((part) => (typeof part === "string" ? part : joined(part.children))).join("");
  return typeof prose === "string" ? prose : prose.map(joined).join("\n\n");
}

/** A place as its model describes it. */
export function placeFrom(name: string, info: Info): Place {
  const texts = (value: unknown): Translated =>
    typeof value === "string" || typeof value === "number"
      ? { [guide.languages[0].tag]: String(value).trim() }
      : {};
  return { name, title: texts(info.title), text: texts(info.description), link: texts(info.link) };
}

/** Follows a model.places that was replaced by itself. Says whether the places may have changed. */
export function adoptModel(
  digest: string,
  names: readonly string[],
  info: readonly Info[],
): boolean {
  const before = current;
  current = published;
  if (digest !== guide.model.digest) {
    const inModel = new Set(names);
    current = new Map([...published].filter(([name]) => inModel.has(name) && !guide.fromModel));
    names.forEach((name, i) => current.has(name) || current.set(name, placeFrom(name, info[i])));
  }
  return current !== before;
}

/** Whether the spots in the content are known to be those of the model in use. */
export function hasPublishedModel(): boolean {
  return current === published;
}
