/** Planning a frame. It repeats placeprint/plan.py, which gives the reasons. */
import type { Cut } from "./result.js";
import type { Settings } from "./settings.js";

const ALL_ROWS = 16;
const HEADROOM = 1.15;
const LADDER = [
  [1.0, 1.0, ALL_ROWS, 256],
  [1.0, 1.0, 2, 256],
  [0.8, 0.8, 2, 3],
  [0.65, 0.65, 2, 3],
  [0.5, 0.55, 2, 3],
  [0.4, 0.45, 2, 3],
  [0.35, 0.35, 1, 2],
  [0.3, 0.25, 1, 2],
  [0.25, 0.2, 1, 2],
  [0.2, 0.12, 1, 2],
];

export type Stage = "shrink" | "detect" | "describe" | "shortlist" | "verify";
export type Stages = Record<Stage, number>;

export interface Source {
  width: number;
  height: number;
  pixel_cost: number;
}

export interface Pass {
  keypoints: number;
  places: number;
}

export interface Plan {
  width: number;
  height: number;
  rows: number;
  first: Pass;
  cut: Cut[];
}

function workingSize({ width, height }: Source, side: number, enlargement: number): number[] {
  const ratio = side / Math.max(width, height);
  const zoom = Math.min(ratio, Math.max(Math.sqrt(ratio), 0.625 * ratio), enlargement);
  return [width, height].map((n) => Math.max(1, Math.floor(n * zoom + 0.5)));
}

export function shrinkUnits(source: Source, width: number, height: number, rows: number): number {
  const rowsRead = Math.min(source.height + height, height * rows);
  const resized = width !== source.width || source.pixel_cost > 1;
  return rowsRead * source.width * source.pixel_cost + (resized ? 12 * width * height : 0);
}

export function shortlistUnits(newKeypoints: number, places: number): number {
  return newKeypoints + 300 + 0.4 * places;
}

export function verifyUnits(
  newKeypoints: number,
  keypoints: number,
  places: number,
  settings: Settings,
): number {
  const thorough = Math.min(places, settings.quick_places);
  const screening =
    places > thorough ? 0.6 * Math.min(keypoints, settings.quick_keypoints) * places : 0;
  return 1.5 * newKeypoints + (keypoints + 40) * thorough + screening;
}

function passMs(
  step: Pass,
  described: number,
  places: number,
  settings: Settings,
  costs: Stages,
): number {
  const added = step.keypoints - described;
  return (
    costs.describe * added +
    costs.shortlist * shortlistUnits(added, places) +
    costs.verify * verifyUnits(added, step.keypoints, Math.min(step.places, places), settings)
  );
}

export function planFrame(
  source: Source,
  places: number,
  settings: Settings,
  costs: Stages,
  timeMs: number,
): Plan | null {
  const whole = workingSize(source, settings.side, settings.enlargement);
  for (const [side, keypoints, rows, verified] of LADDER) {
    const [width, height] = workingSize(source, side * settings.side, settings.enlargement);
    const first = {
      keypoints: Math.floor(keypoints * settings.quick_keypoints),
      places: Math.min(verified, settings.quick_places),
    };
    const needed =
      costs.shrink * shrinkUnits(source, width, height, rows) +
      costs.detect * width * height +
      passMs(first, 0, places, settings, costs);
    if (needed * HEADROOM <= timeMs) {
      const coarse =
        width !== whole[0] ||
        height !== whole[1] ||
        rows < Math.min(ALL_ROWS, source.height / height);
      return { width, height, rows, first, cut: coarse ? ["resolution"] : [] };
    }
  }
  return null;
}

export function planSecondPass(
  described: number,
  places: number,
  settings: Settings,
  costs: Stages,
  timeMs: number,
): Pass | null {
  for (const share of [1.0, 0.7, 0.5, 0.3, 0.15]) {
    const step = {
      keypoints: described + Math.trunc(share * Math.max(0, settings.deep_keypoints - described)),
      places:
        settings.quick_places + Math.trunc(share * (settings.deep_places - settings.quick_places)),
    };
    if (passMs(step, described, places, settings, costs) * HEADROOM <= timeMs) return step;
  }
  return null;
}
