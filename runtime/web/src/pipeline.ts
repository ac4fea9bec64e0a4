/** One frame's way from pixels to a result. It repeats placeprint/pipeline.py. */
import type { Core } from "./core.js";
import { Clock, Costs } from "./deadline.js";
import { decide, type Decision, type Verdict } from "./decision.js";
import type { Voter } from "./forest.js";
import type { Model } from "./model.js";
import type { Pixels } from "./pixels.js";
import {
  planFrame,
  planSecondPass,
  shortlistUnits,
  shrinkUnits,
  verifyUnits,
  type Pass,
  type Plan,
  type Source,
} from "./plan.js";
import { ALL_CUTS, emptyResult, type Cut, type Point, type Reason, type Result } from "./result.js";
import { placeLikeness, rankPlaces, signatureScales, type Shortlist } from "./shortlist.js";

interface Search {
  pixels: Pixels;
  clock: Clock;
  minConfidence: number;
  size: Point;
  keypoints: number;
  verified: number;
  cut: Set<Cut>;
  cues?: { likeness: number[]; votes: Float32Array };
  shortlist?: Shortlist;
  decision?: Decision;
}

/** Browsers first run WebAssembly unoptimized, so the costs are only taken from the last of these. */
const WARM_UP_FRAMES = 6;

export class Pipeline {
  private costs = new Costs();
  private readonly scales: Float64Array;
  private readonly quick: Pass;

  constructor(
    private readonly model: Model,
    private readonly core: Core,
    private readonly vote: Voter,
  ) {
    this.scales = signatureScales(model);
    this.quick = { keypoints: model.settings.quick_keypoints, places: model.settings.quick_places };
  }

  /** `size` is the frame's own, which `pixels` may already be shrunk from. */
  async run(pixels: Pixels, size: Point, budgetMs: number, minConfidence: number): Promise<Result> {
    const search = this.begin(pixels, budgetMs, minConfidence);
    return this.result(search, await this.search(search), size);
  }

  async warmUp(): Promise<void> {
    const { side: width } = this.model.settings;
    const height = Math.floor((width * 3) / 4);
    const block = (i: number) =>
      ((Math.floor(i / width) >> 3) * 131 + ((i % width) >> 3) * 71) ** 2 % 251;
    const pixels = { data: new Uint8Array(width * height).map((_, i) => block(i)), width, height };
    for (let frame = 0; frame < WARM_UP_FRAMES; frame++) {
      this.costs = new Costs();
      const search = this.begin(pixels, Infinity, 1);
      this.detect(search, { width, height, rows: 1, first: this.quick, cut: [] });
      await this.look(search, this.quick, this.quick);
    }
  }

  private begin(pixels: Pixels, budgetMs: number, minConfidence: number): Search {
    const clock = new Clock(performance.now(), budgetMs, this.costs);
    return {
      pixels,
      clock,
      minConfidence,
      size: [0, 0],
      keypoints: 0,
      verified: 0,
      cut: new Set(),
    };
  }

  private async search(search: Search): Promise<Reason> {
    const { settings, places } = this.model;
    const { clock, cut } = search;
    if (Math.max(search.pixels.width, search.pixels.height) < settings.least_side)
      return "too_few_keypoints";
    const plan = planFrame(
      sourceOf(search.pixels),
      places.length,
      settings,
      clock.costs,
      clock.leftMs(),
    );
    if (!plan) this.costs.doubt();
    if (!plan || !this.detect(search, plan)) {
      search.cut = new Set(ALL_CUTS);
      return "out_of_time";
    }
    if (await this.look(search, plan.first, this.quick)) {
      if (!search.decision) return cut.has("resolution") ? "out_of_time" : "too_few_keypoints";
      if (!search.decision.settled) {
        const deep = { keypoints: settings.deep_keypoints, places: settings.deep_places };
        const step = planSecondPass(
          search.keypoints,
          places.length,
          settings,
          clock.costs,
          clock.leftMs(),
        );
        cut.delete("keypoints");
        cut.delete("places");
        if (!step || !(await this.look(search, step, deep))) cut.add("keypoints").add("places");
      }
    }
    const { decision } = search;
    if (!decision || (cut.size && !(decision.reason === "matched" && decision.clear)))
      return "out_of_time";
    return decision.reason;
  }

  private detect(search: Search, plan: Plan): boolean {
    const { clock, pixels } = search;
    search.size = [plan.width, plan.height];
    for (const part of plan.cut) search.cut.add(part);
    const units = shrinkUnits(sourceOf(pixels), plan.width, plan.height, plan.rows);
    return (
      clock.lap("shrink", units, this.core.shrink(pixels, plan, clock.deadline)) &&
      clock.lap("detect", plan.width * plan.height, this.core.detect(clock.deadline))
    );
  }

  private async look(search: Search, step: Pass, whole: Pass): Promise<boolean> {
    const { settings, places } = this.model;
    const { clock } = search;
    const [count, available] = this.core.describe(step.keypoints, clock.deadline);
    const added = count - search.keypoints;
    search.keypoints = count;
    if (count < Math.min(whole.keypoints, available)) search.cut.add("keypoints");
    clock.lap("describe", added >= 32 ? added : 0);
    if (available < settings.least_keypoints) return true;

    const shortlist = count ? await this.rank(search) : null;
    let verified = 0;
    if (shortlist) {
      clock.lap("shortlist", shortlistUnits(added, places.length));
      const wanted = shortlist.places.slice(0, step.places);
      const verdicts = this.verify(wanted, count, clock.deadline);
      verified = verdicts.length;
      clock.lap(
        "verify",
        verifyUnits(added, count, wanted.length, settings),
        verified === wanted.length,
      );
      if (verified >= search.verified) {
        Object.assign(search, { shortlist, verified });
        if (verified)
          search.decision = decide(
            verdicts,
            shortlist,
            search.size,
            settings,
            search.minConfidence,
          );
      }
    }
    if (verified < Math.min(whole.places, places.length)) search.cut.add("places");
    return verified === Math.min(step.places, places.length);
  }

  private async rank(search: Search): Promise<Shortlist | null> {
    const { settings, places } = this.model;
    const measured = this.core.measure(search.clock.deadline);
    if (!measured) return null;
    const earlier = search.cues;
    const votes = earlier?.votes ?? (await this.vote(measured.profiles));
    const own = placeLikeness(measured, this.scales, this.model);
    const likeness = earlier
      ? own.map((value, place) => (earlier.likeness[place] + value) / 2)
      : own;
    search.cues = { likeness, votes };
    const scores = likeness.map((value, place) => value + settings.tree_weight * votes[place]);
    return rankPlaces(scores, Math.max(settings.deep_places + 1, Math.ceil(places.length / 10)));
  }

  private verify(places: number[], keypoints: number, deadline: number): Verdict[] {
    const { quick_places, quick_keypoints, margin, screening_margin } = this.model.settings;
    if (places.length <= quick_places) return this.core.verify(places, keypoints, margin, deadline);
    const screened = this.core.verify(places, quick_keypoints, screening_margin, deadline);
    const rest = screened.slice(1).sort((a, b) => b.evidence - a.evidence);
    const finalists = [places[0], ...rest.slice(0, quick_places - 1).map((v) => v.place)];
    const full = this.core.verify(finalists, keypoints, margin, deadline);
    if (full.length < quick_places) return [];
    return screened.map((verdict) => full.find((v) => v.place === verdict.place) ?? verdict);
  }

  private result(search: Search, reason: Reason, size: Point): Result {
    const { places, info, settings } = this.model;
    const { decision, keypoints } = search;
    const shortlist = search.shortlist?.places.map((place) => places[place]) ?? [];
    const result = {
      ...emptyResult(reason),
      shortlist,
      keypoints,
      cut: ALL_CUTS.filter((part) => search.cut.has(part)),
    };
    result.candidates = shortlist
      .slice(0, settings.quick_places)
      .map((place) => ({ place, score: 0 }));
    if (decision) {
      const [best] = decision.ranking;
      const [x, y] = [0, 1].map((i) => size[i] / search.size[i]);
      const inFrame = ([u, v]: Point): Point => [(u + 0.5) * x - 0.5, (v + 0.5) * y - 0.5];
      result.confidence = reason === "out_of_time" ? 0 : decision.confidence;
      result.candidates = decision.ranking.map((v) => ({
        place: places[v.place],
        score: v.evidence,
      }));
      result.inliers = best.inliers.length;
      result.inlier_points = this.core.positions(best.inliers).map(inFrame);
      if (reason === "matched") {
        result.place = places[best.place];
        result.info = info[best.place];
        result.outline = [0, 2, 4, 6].map((i) => inFrame([best.outline[i], best.outline[i + 1]]));
      }
    }
    return { ...result, timings_ms: search.clock.close() };
  }
}

function sourceOf({ data, width, height }: Pixels): Source {
  return { width, height, pixel_cost: data.length / (width * height) };
}
