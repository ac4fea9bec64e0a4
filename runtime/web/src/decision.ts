/** From verdicts to one place, or none and why. It repeats placeprint/decision.py. */
import type { Point, Reason } from "./result.js";
import type { Curve, Settings } from "./settings.js";
import type { Shortlist } from "./shortlist.js";

const SURE = 2;
const TIE = 0.7;

export interface Verdict {
  place: number;
  evidence: number;
  centre: Point;
  spread: Point;
  outline: number[];
  inliers: Int32Array;
}

export interface Decision {
  reason: Reason;
  confidence: number;
  ranking: Verdict[];
  clear: boolean;
  settled: boolean;
}

function readCurve(curve: Curve, x: number): number {
  if (x <= curve[0][0]) return curve[0][1];
  for (let i = 1; i < curve.length; i++) {
    const [[x0, y0], [x1, y1]] = [curve[i - 1], curve[i]];
    if (x < x1) return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
  }
  return curve[curve.length - 1][1];
}

function within([x, y]: Point, outline: number[]): boolean {
  return [0, 2, 4, 6].every((i) => {
    const [x0, y0, x1, y1] = [6, 7, 8, 9].map((step) => outline[(i + step) % 8]);
    return !((x1 - x0) * (y - y0) < (y1 - y0) * (x - x0));
  });
}

function sideBySide(a: Verdict, b: Verdict): boolean {
  const apart = [0, 1].some(
    (i) => Math.abs(a.centre[i] - b.centre[i]) > 1.2 * (a.spread[i] + b.spread[i]),
  );
  return apart && !(within(a.centre, b.outline) && within(b.centre, a.outline));
}

function offCentre({ centre }: Verdict, size: Point): number {
  const [x, y] = [centre[0] - size[0] / 2, centre[1] - size[1] / 2];
  return x * x + y * y;
}

export function decide(
  verdicts: Verdict[],
  shortlist: Shortlist,
  size: Point,
  settings: Settings,
  minConfidence: number,
): Decision {
  const ranking = [...verdicts].sort((a, b) => b.evidence - a.evidence);
  const [strongest] = ranking;
  const needed = Math.min(
    SURE * settings.threshold,
    Math.max(settings.threshold, strongest.evidence / 2),
  );
  const beside = ranking.slice(1).filter((v) => v.evidence >= needed && sideBySide(strongest, v));
  const central = beside.reduce(
    (a, b) => (offCentre(b, size) < offCentre(a, size) ? b : a),
    strongest,
  );
  const leader = ranking.find((v) => v === central || !sideBySide(central, v))!;
  const best =
    verdicts.find((v) => v.evidence > TIE * leader.evidence && !sideBySide(leader, v)) ?? leader;
  const others = ranking.filter((verdict) => verdict !== best);
  const rival = others.find((v) => v.evidence < needed || !sideBySide(best, v))?.evidence ?? 0;

  const share = best.evidence > 0 ? rival / best.evidence : 1;
  const support = readCurve(settings.evidence_curve, best.evidence);
  const confidence = Math.min(support, readCurve(settings.lead_curve, share));
  let reason: Reason = "unknown";
  if (confidence >= minConfidence && confidence > 0) reason = "matched";
  else if (support >= minConfidence && rival >= settings.threshold) reason = "ambiguous";

  const unverified = shortlist.scores.slice(verdicts.length, verdicts.length + 1);
  const close = settings.close_share * shortlist.scores[shortlist.places.indexOf(best.place)];
  const pending = unverified.some((score) => score >= close || verdicts.length < 2);
  const clear = share < settings.clear_lead && !pending;
  const settled = reason === "matched" && clear && best.evidence >= SURE * settings.threshold;
  const rest = others.map((v) => ({ ...v, evidence: Math.min(v.evidence, best.evidence) }));
  return { reason, confidence, ranking: [best, ...rest], clear, settled };
}
