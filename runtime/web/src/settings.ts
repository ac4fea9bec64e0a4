/** The constants that a model carries. placeprint/settings.py says what each is for. */
import { damaged } from "./errors.js";

export type Curve = [x: number, y: number][];

const WHOLE = {
  side: [32, 2048],
  least_keypoints: [1, 4096],
  quick_keypoints: [1, 4096],
  quick_places: [1, 256],
  deep_keypoints: [1, 4096],
  deep_places: [1, 256],
  least_side: [0, 1e9],
  margin: [0, 256],
  screening_margin: [0, 256],
  assignments: [1, 8],
};
const REAL = {
  enlargement: [1, 8],
  tree_weight: [0, 1e9],
  close_share: [0, 1e9],
  clear_lead: [0, 1e9],
  threshold: [0, 1e9],
  min_confidence: [0, 1],
  budget_ms: [0, 1e9],
};
const CURVES = ["evidence_curve", "lead_curve"] as const;

export type Settings = Record<keyof typeof WHOLE | keyof typeof REAL, number> &
  Record<(typeof CURVES)[number], Curve>;

export function checkSettings(settings: Settings): void {
  for (const [name, [low, high]] of Object.entries({ ...WHOLE, ...REAL })) {
    const value = settings[name as keyof Settings];
    const valid =
      typeof value === "number" &&
      value >= low &&
      value <= high &&
      (name in REAL || Number.isInteger(value));
    if (!valid) throw damaged(`the setting ${name} is out of range`);
  }
  for (const name of CURVES) {
    const curve = settings[name];
    const valid = curve.every(
      ([x, y], i) => Number.isFinite(x) && y >= 0 && y <= 1 && (i === 0 || x > curve[i - 1][0]),
    );
    if (!valid || curve.length === 0 || curve.length > 64)
      throw damaged(`the setting ${name} is out of range`);
  }
}
