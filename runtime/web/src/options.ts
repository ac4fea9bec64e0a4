/** The options of `load` and `recognize`, and their checks. */
import { kindOf, PlaceprintError, shown } from "./errors.js";

/** `total` is 0 while the server has not told it. */
export type OnProgress = (loaded: number, total: number) => void;

export interface RecognizeOptions {
  /** The deadline for a frame, from pixels to result. `Infinity` lifts it. */
  budgetMs?: number;
  /** Name a place only from this confidence, 0 to 1. */
  minConfidence?: number;
  /** Name only these places. */
  only?: readonly string[];
  /** Name no place whose `location` is further from here than `radiusM`, or 1,000 metres. */
  near?: readonly [latitude: number, longitude: number];
  radiusM?: number;
}

export interface LoadOptions extends RecognizeOptions {
  /** The folder with worker.js and core.wasm, ending in a slash. By default, the library's own. */
  assets?: string | URL;
  onProgress?: OnProgress;
  /** Where taught places are kept: a name in IndexedDB, or in Node a path. `false` for none. */
  taught?: string | false;
}

type Rule = [holds: (value: unknown) => boolean, wanted: string];

const upTo = (most: number) => (value: unknown) =>
  typeof value === "number" && value >= 0 && value <= most;

const isLocation = (value: unknown) =>
  Array.isArray(value) &&
  value.length === 2 &&
  value.every((degrees, i) => typeof degrees === "number" && Math.abs(degrees) <= 90 * (i + 1));

const FOR_FRAMES: Record<keyof RecognizeOptions, Rule> = {
  budgetMs: [upTo(Infinity), "a number of milliseconds, 0 or more, or Infinity"],
  minConfidence: [upTo(1), "a number from 0 to 1"],
  only: [
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
    "a list of names",
  ],
  near: [isLocation, "[latitude, longitude] in degrees, such as [59.3293, 18.0686]"],
  radiusM: [upTo(Infinity), "a number of metres, 0 or more"],
};
const RULES: Record<keyof LoadOptions, Rule> = {
  ...FOR_FRAMES,
  assets: [(value) => typeof value === "string" || value instanceof URL, "a folder's address"],
  onProgress: [(value) => typeof value === "function", "a function"],
  taught: [
    (value) => value === false || (typeof value === "string" && !!value),
    "a name, or false",
  ],
};

export function checkOptions(options: LoadOptions): void {
  const wrong = (message: string) => new PlaceprintError("option", message);
  if (kindOf(options) !== "Object")
    throw wrong(`The options are ${shown(options)}. Give an object, such as {budgetMs: 50}.`);
  const known = Object.keys(RULES) as (keyof LoadOptions)[];
  for (const name of Object.keys(options)) {
    if (!(known as string[]).includes(name))
      throw wrong(`There is no option ${name}. The options are ${known.join(", ")}.`);
  }
  for (const name of known) {
    const [holds, wanted] = RULES[name];
    if (options[name] !== undefined && !holds(options[name]))
      throw wrong(`${name} is ${shown(options[name])}. Give ${wanted}.`);
  }
}

/** Those that concern a frame, each from `options` or else from `defaults`. */
export function frameOptions(options: LoadOptions, defaults: LoadOptions = {}): RecognizeOptions {
  const names = Object.keys(FOR_FRAMES) as (keyof RecognizeOptions)[];
  return Object.fromEntries(names.map((name) => [name, options[name] ?? defaults[name]]));
}

/** Without its slash, an address would mean the folder above. A script's or page's means its own. */
export function checkFolder(assets: URL): URL {
  if (/(\/|\.m?js|\.html?)$/.test(assets.pathname)) return assets;
  throw new PlaceprintError(
    "option",
    `assets is a folder, so it must end in a slash. Give "${assets.pathname}/".`,
  );
}
