/** One model and one session of placeprint.h. A `Link` can call each public method. */
import { Core, PP_TOO_NEW, type Struct } from "./core.js";
import { PlaceprintError } from "./errors.js";
import { matchAt } from "./matches.js";
import type { RecognizeOptions, WatchOptions } from "./options.js";
import { copyFrame, writeFrame, type Picture } from "./pixels.js";
import type { Cut, Info, Learned, Point, Reason, Result, Sighting } from "./result.js";
import { heldIn } from "./result.js";
import { HOLD_SECONDS } from "./steady.js";
import { Drafts } from "./taught/drafts.js";
import type { Change } from "./taught/store.js";

export type Call = Exclude<keyof Engine, "perform">;

export interface Listing {
  places: string[];
  info: Info[];
  taught: Record<string, number>;
}

const RADIUS_M = 1000;

export class Engine {
  private core!: Core;
  private drafts!: Drafts;
  private model = 0;
  private session = 0;
  private places: string[] = [];
  private stages: string[] = [];
  private cuts: Cut[] = [];
  private hold?: number;
  private shown: string | null = null;

  perform(name: Call, values: unknown[]): unknown {
    return (this[name] as (...values: unknown[]) => unknown)(...values);
  }

  async open(binary: ArrayBuffer, model: ArrayBuffer): Promise<Listing> {
    const core = (this.core = await Core.open(binary));
    const bytes = core.copy("model", new Uint8Array(model));
    const trained = core.pointerFrom(core.c.pp_model_open, [bytes, model.byteLength], refusal);
    this.drafts = new Drafts(core, trained);
    this.stages = core.names(core.c.pp_stage_name);
    this.cuts = core.names(core.c.pp_cut_name) as Cut[];
    return this.adoptDraft();
  }

  /** From now on, frames go to the model that was drafted last. */
  adoptDraft(): Listing {
    const { core } = this;
    const hooks = core.write("pp_hooks", { clock: core.c.wasm_clock() });
    const session = core.pointerFrom(core.c.pp_session_open, [this.drafts.draft, hooks], refusal);
    core.c.pp_session_close(this.session);
    [this.session, this.model] = [session, this.drafts.adopt()];
    this.hold = undefined;
    this.places = core.names((place) => core.c.pp_place_name(this.model, place));
    const taught = this.places
      .map((name, place) => [name, this.drafts.photosOf(this.model, place)] as const)
      .filter(([, photos]) => photos);
    const info = this.places.map((_, place) => this.infoOf(place));
    return { places: [...this.places], info, taught: Object.fromEntries(taught) };
  }

  draftFrom(file: ArrayBuffer | undefined, store: string): void {
    this.drafts.from(file, store);
  }

  draftWithout(file: ArrayBuffer | undefined, store: string, name: string): { change: Change } {
    return this.drafts.without(file, store, this.spelled(name));
  }

  draftLesson(name: string, info?: string): { change: Change; learned: Learned } {
    return this.drafts.lesson(this.spelled(name), info);
  }

  addPhoto(picture: Picture, name: string): void {
    this.drafts.addPhoto((room, side) => writeFrame(this.core, picture, side, room), name);
  }

  dropPhotos(): void {
    this.drafts.dropPhotos();
  }

  recognize(picture: Picture, given: RecognizeOptions): Result | Promise<Result> {
    const { core } = this;
    return this.withFrame(picture, (frame, start) =>
      this.look(start, given, (options) =>
        core.pointerFrom(core.c.pp_recognize, [this.session, frame, options], unusable),
      ),
    );
  }

  watch(picture: Picture, given: WatchOptions): Sighting | Promise<Sighting> {
    return this.withFrame(picture, (frame, start) => this.see(frame, start, given));
  }

  /** Plain pixels are worked on at once: in Node, nothing else keeps calls from overlapping. */
  private withFrame<T>(
    picture: Picture,
    work: (frame: number, start: number) => T,
  ): T | Promise<T> {
    const { core } = this;
    const [start, side] = [performance.now(), core.c.pp_model_useful_side(this.model)];
    if ("data" in picture) return work(writeFrame(core, picture, side, "frame"), start);
    // How long the browser takes to hand over pixels is out of our hands, and so of the budget.
    return copyFrame(core, picture, side, "frame").then((frame) => work(frame, performance.now()));
  }

  private see(frame: number, start: number, given: WatchOptions): Sighting {
    const { core } = this;
    const { seconds = 0, hold = HOLD_SECONDS } = given;
    if (hold !== this.hold) core.c.pp_watch_start(this.session, (this.hold = hold), 0);
    let seen!: Struct;
    const result = this.look(start, given, (options) => {
      const values = [this.session, frame, seconds, options];
      [seen] = core.structs("pp_sighting", core.pointerFrom(core.c.pp_watch, values, unusable), 1);
      return seen.result;
    });
    const place = this.places[seen.place] ?? null;
    const steady =
      place === result.place
        ? result
        : heldIn(result, place, seen.confidence, place === null ? {} : this.infoOf(seen.place));
    const changed = place !== this.shown;
    this.shown = place;
    return { seconds, place, changed, steady, result, tracked: seen.tracked !== 0 };
  }

  /** `ask` goes from the address of the options to that of a result. */
  private look(start: number, given: RecognizeOptions, ask: (options: number) => number): Result {
    const { core } = this;
    const defaults = core.write("pp_options", {});
    core.c.pp_default_options(this.model, defaults);
    const [own] = core.structs("pp_options", defaults, 1);
    const copying = performance.now() - start;
    const options = core.write("pp_options", {
      ...own,
      ...this.scopeOf(given),
      ...cameraOf(given),
      precise: Number(given.precise ?? false),
      budget_ms: Math.max((given.budgetMs ?? own.budget_ms) - copying, 0),
      min_confidence: given.minConfidence ?? own.min_confidence,
    });
    const result = this.resultAt(ask(options));
    result.timings_ms.shrink += copying;
    result.timings_ms.total = performance.now() - start;
    return result;
  }

  private scopeOf({ only, near, radiusM }: RecognizeOptions): Struct {
    const wrong = (message: string) => new PlaceprintError("option", message);
    if (radiusM !== undefined && !near)
      throw wrong("There is a radiusM, but no `near`. Give both.");
    const places = only?.map((name) => {
      const place = this.places.indexOf(this.spelled(name));
      if (place < 0) throw wrong(`No place is named ${JSON.stringify(name)}. See \`places\`.`);
      return place;
    });
    return {
      only: places ? this.core.copy("places", Int32Array.from(places)) : 0,
      only_count: places?.length ?? 0,
      vicinity: near
        ? this.core.copy("vicinity", Float64Array.of(...near, radiusM ?? RADIUS_M))
        : 0,
    };
  }

  /** As the model spells it. macOS and the rest give one accented name different code points. */
  private spelled(name: string): string {
    if (this.places.includes(name)) return name;
    return this.places.find((own) => own.normalize() === name.normalize()) ?? name;
  }

  private resultAt(address: number): Result {
    const { core, places } = this;
    const [found] = core.structs("pp_result", address, 1);
    const points = (first: number, count: number) =>
      core.structs("pp_point", first, count).map(({ x, y }): Point => [x, y]);
    const timings = core.numbers("Float64", found.timings_ms, this.stages.length);
    const matches = core
      .numbers("Uint32", found.matches, found.match_count)
      .map((match) => matchAt(core, match, places, (place) => this.infoOf(place)));
    const { photo = null, homography = null, spots = [], pose = null } = matches.at(0) ?? {};
    return {
      place: places[found.place] ?? null,
      reason: core.text(core.c.pp_reason_name(found.reason)) as Reason,
      confidence: found.confidence,
      candidates: core
        .structs("pp_candidate", found.candidates, found.candidate_count)
        .map(({ place, score }) => ({ place: places[place], score })),
      shortlist: core
        .numbers("Int32", found.shortlist, found.shortlist_count)
        .map((place) => places[place]),
      timings_ms: Object.fromEntries(this.stages.map((stage, i) => [stage, timings[i]])),
      cut: this.cuts.filter((_, bit) => (found.cut >> bit) & 1),
      keypoints: found.keypoints,
      inliers: found.inlier_count,
      outline: found.outline ? points(found.outline, 4) : null,
      info: found.place < 0 ? {} : this.infoOf(found.place),
      mirrored: found.mirrored !== 0,
      inlier_points: points(found.inliers, found.inlier_count),
      photo,
      homography,
      spots,
      pose,
      matches,
    };
  }

  private infoOf(place: number): Info {
    return JSON.parse(this.core.text(this.core.c.pp_place_info(this.model, place))) as Info;
  }
}

function refusal(cause: string, status: number): PlaceprintError {
  const wayOut =
    status === PP_TOO_NEW
      ? "Upgrade placeprint."
      : "Check its address, or publish it again from `placeprint export`.";
  return new PlaceprintError("model", `The model ${cause}. ${wayOut}`);
}

function unusable(cause: string): PlaceprintError {
  return new PlaceprintError("frame", `The frame cannot be used: ${cause}.`);
}

function cameraOf({ camera = 0 }: RecognizeOptions): Struct {
  if (typeof camera === "number") return { focal_x: camera };
  const [[focal_x, , centre_x], [, focal_y, centre_y]] = camera;
  return { focal_x, focal_y, centre_x, centre_y };
}
