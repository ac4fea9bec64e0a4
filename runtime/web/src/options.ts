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
  /** For poses: the focal length in the frame's pixels, or the camera's matrix as 3 rows of 3. */
  camera?: number | readonly (readonly number[])[];
  /** Refine outlines on all of a photo's keypoints, which takes longer. */
  precise?: boolean;
  /** For `watch`: the seconds for which a place is held. With another value, the watch starts over. */
  hold?: number;
}

export interface WatchOptions extends RecognizeOptions {
  /** The frame's time, which is now unless given. If it goes back, another video has begun. */
  seconds?: number;
}

export interface LoadOptions extends WatchOptions {
  /** The folder with worker.js and core.wasm, ending in a slash. By default, the library's own. */
  assets?: string | URL;
  onProgress?: OnProgress;
  /** Where taught places are kept: a name in IndexedDB, or in Node a path. `false` for none. */
  taught?: string | false;
}

export interface MapOptions extends Pick<RecognizeOptions, "budgetMs" | "minConfidence"> {
  /** Past this many keyframes, the most redundant go. */
  maxKeyframes?: number;
  /** The folder with core.wasm and stock.places, ending in a slash. By default, the library's own. */
  assets?: string | URL;
}

type Rule = [holds: (value: unknown) => boolean, wanted: string];

const upTo = (most: number) => (value: unknown) =>
  typeof value === "number" && value >= 0 && value <= most;

const isLocation = (value: unknown) =>
  Array.isArray(value) &&
  value.length === 2 &&
  value.every((degrees, i) => typeof degrees === "number" && Math.abs(degrees) <= 90 * (i + 1));

const isFocal = (value: unknown) => Number.isFinite(value) && (value as number) > 0;

function isCamera(value: unknown): boolean {
  if (!Array.isArray(value)) return isFocal(value);
  const isRow = (row: unknown) =>
    Array.isArray(row) && row.length === 3 && row.every(Number.isFinite);
  const rows = value as number[][];
  return (
    rows.length === 3 &&
    rows.every(isRow) &&
    isFocal(rows[0][0]) &&
    isFocal(rows[1][1]) &&
    rows[2].join() === "0,0,1"
  );
}

const FOR_FRAMES: Record<keyof WatchOptions, Rule> = {
  budgetMs: [upTo(Infinity), "a number of milliseconds, 0 or more, or Infinity"],
  minConfidence: [upTo(1), "a number from 0 to 1"],
  only: [
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
    "a list of names",
  ],
  near: [isLocation, "[latitude, longitude] in degrees, such as [59.3293, 18.0686]"],
  radiusM: [upTo(Infinity), "a number of metres, 0 or more"],
  camera: [isCamera, "a focal length in pixels, or [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]"],
  precise: [(value) => typeof value === "boolean", "true or false"],
  hold: [upTo(Infinity), "a number of seconds, 0 or more"],
  seconds: [Number.isFinite, "a number"],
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

export const MAP_RULES: Record<keyof MapOptions, Rule> = {
  budgetMs: RULES.budgetMs,
  minConfidence: RULES.minConfidence,
  maxKeyframes: [
    (value) => Number.isInteger(value) && (value as number) > 0,
    "a whole number above 0",
  ],
  assets: RULES.assets,
};

export function checkOptions(given: object, rules: Record<string, Rule> = RULES): void {
  const options = given as Record<string, unknown>;
  const wrong = (message: string) => new PlaceprintError("option", message);
  if (kindOf(options) !== "Object")
    throw wrong(`The options are ${shown(options)}. Give an object, such as {budgetMs: 50}.`);
  const known = Object.keys(rules);
  for (const name of Object.keys(options)) {
    if (!known.includes(name))
      throw wrong(`There is no option ${name}. The options are ${known.join(", ")}.`);
  }
  for (const name of known) {
    const [holds, wanted] = rules[name];
    if (options[name] !== undefined && !holds(options[name]))
      throw wrong(`${name} is ${shown(options[name])}. Give ${wanted}.`);
  }
}

/** Those that concern a frame, each from `options` or else from `defaults`. */
export function frameOptions(options: LoadOptions, defaults: LoadOptions = {}): WatchOptions {
  const names = Object.keys(FOR_FRAMES) as (keyof WatchOptions)[];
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
