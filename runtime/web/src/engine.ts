/** One model and one session of placeprint.h. A `Link` can call each public method. */
import { Core } from "./core.js";
import { PlaceprintError } from "./errors.js";
import type { RecognizeOptions } from "./options.js";
import { readBitmap, type Pixels } from "./pixels.js";
import type { Cut, Info, Point, Reason, Result } from "./result.js";

export type Call = Exclude<keyof Engine, "perform">;

const PP_TOO_NEW = 3;

export class Engine {
  private core!: Core;
  private model = 0;
  private session = 0;
  private places: string[] = [];
  private stages: string[] = [];
  private cuts: Cut[] = [];

  perform(name: Call, values: unknown[]): unknown {
    return (this[name] as (...values: unknown[]) => unknown)(...values);
  }

  async open(binary: ArrayBuffer, model: ArrayBuffer): Promise<{ places: string[]; info: Info[] }> {
    const core = (this.core = await Core.open(binary));
    const bytes = core.copy("model", new Uint8Array(model));
    this.model = core.pointerFrom(core.c.pp_model_open, [bytes, model.byteLength], refusal);
    const hooks = core.write("pp_hooks", { clock: core.c.wasm_clock() });
    this.session = core.pointerFrom(core.c.pp_session_open, [this.model, hooks], refusal);
    this.places = core.names((place) => core.c.pp_place_name(this.model, place));
    this.stages = core.names(core.c.pp_stage_name);
    this.cuts = core.names(core.c.pp_cut_name) as Cut[];
    return { places: [...this.places], info: this.places.map((_, place) => this.infoOf(place)) };
  }

  recognize(picture: ImageBitmap | Pixels, given: RecognizeOptions): Result {
    const { core } = this;
    const [full_width, full_height] = [picture.width, picture.height];
    const { data, width, height } =
      "data" in picture ? picture : readBitmap(picture, core.c.pp_model_useful_side(this.model));

    const start = performance.now();
    const step = data.length / (width * height);
    const frame = core.write("pp_frame", {
      pixels: core.copy("frame", data),
      width,
      height,
      channels: Math.min(step, 3),
      row_stride: width * step,
      pixel_stride: step,
      channel_stride: 1,
      full_width,
      full_height,
    });
    const defaults = core.write("pp_options", {});
    core.c.pp_default_options(this.model, defaults);
    const [own] = core.structs("pp_options", defaults, 1);
    const copying = performance.now() - start;
    const options = core.write("pp_options", {
      ...own,
      budget_ms: Math.max((given.budgetMs ?? own.budget_ms) - copying, 0),
      min_confidence: given.minConfidence ?? own.min_confidence,
    });
    const result = this.resultAt(
      core.pointerFrom(
        core.c.pp_recognize,
        [this.session, frame, options],
        (cause) => new PlaceprintError("frame", `The frame cannot be used: ${cause}.`),
      ),
    );
    result.timings_ms.shrink += copying;
    result.timings_ms.total = performance.now() - start;
    return result;
  }

  private resultAt(address: number): Result {
    const { core, places } = this;
    const [found] = core.structs("pp_result", address, 1);
    const points = (first: number, count: number) =>
      core.structs("pp_point", first, count).map(({ x, y }): Point => [x, y]);
    const timings = core.numbers("Float64", found.timings_ms, this.stages.length);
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
