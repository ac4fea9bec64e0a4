/** The owner's content, which `placeprint site` writes into content.js. */
import type { Info } from "../../src/index.js";

/** By language tag, in lower case. */
export type Translated<Value = string> = Record<string, Value>;

export interface Picture {
  file: string;
  thumbnail: string;
  width: number;
  height: number;
}

export interface Place {
  name: string;
  title?: Translated;
  text?: Translated;
  link?: Translated;
  group?: Translated;
  picture?: Translated<Picture>;
  audio?: Translated;
  spots?: { title?: Translated; text?: Translated }[];
}

interface Guide {
  name: Translated;
  welcome: Translated;
  logo: { file: string; size: [number, number] } | null;
  /** The first is that of texts which name none. */
  languages: { tag: string; rtl: boolean }[];
  words: Record<string, Translated>;
  model: { files: string[]; digest: string; bytes: number };
  /** Whether the texts were taken from the model, so that another model brings its own. */
  fromModel: boolean;
  hasQrSheet: boolean;
  places: Place[];
}

export const guide = (self as unknown as { GUIDE: Guide }).GUIDE;

const published = new Map(guide.places.map((place) => [place.name, place]));
let current = published;

/** In the owner's order. */
export function places(): Place[] {
  return [...current.values()];
}

/** A typed address may spell an accent in the other of Unicode's two ways. */
export function findPlace(name: string): Place | undefined {
  return current.get(name) ?? places().find((place) => place.name.normalize() === name.normalize());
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
