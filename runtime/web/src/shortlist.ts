/** Ranking the places before any is verified. It repeats placeprint/shortlist.py. */
import type { Measured } from "./core.js";
import type { Model } from "./model.js";

const FULL_WORD = 47 * 47 * 47;
const STEPS = 1 << 20;

export interface Shortlist {
  places: number[];
  scores: number[];
}

export function signatureScales({ signatures, words, baselines }: Model): Float64Array {
  return Float64Array.from(baselines, (_, row) => {
    let held = 0;
    for (let word = 0; word < words; word++)
      held += Number(signatures[(row * words + word) * 3 + 2] < 0);
    return 1 / (FULL_WORD * Math.sqrt(Math.max(held, 1)));
  });
}

export function placeLikeness(
  { sums, wordsHeld }: Measured,
  scales: Float64Array,
  model: Model,
): number[] {
  const root = Math.sqrt(Math.max(wordsHeld, 1));
  return model.places.map((_, place) => {
    let best = sums.length ? -Infinity : 0;
    for (let row = model.placeSignatures[place]; row < model.placeSignatures[place + 1]; row++) {
      best = Math.max(best, (sums[row] * scales[row]) / root - model.baselines[row]);
    }
    return best;
  });
}

export function rankPlaces(scores: number[], length: number): Shortlist {
  const steps = scores.map((score) => Math.floor(score * STEPS));
  const mean = steps.reduce((a, b) => a + b) / steps.length;
  const places = [...steps.keys()].sort((a, b) => steps[b] - steps[a] || a - b).slice(0, length);
  return { places, scores: places.map((place) => (steps[place] - mean) / STEPS) };
}
