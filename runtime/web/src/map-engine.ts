/** placeprint.h's calls for a map. */
import { PP_TOO_NEW, type Core } from "./core.js";
import { PlaceprintError } from "./errors.js";
import type { MapOptions } from "./options.js";
import { copyFrame, type Picture } from "./pixels.js";
import type { Info, Point } from "./result.js";
import { HEADER_BYTES, type Change } from "./taught/store.js";

/** An earlier keyframe that a frame shows again. */
export interface Loop {
  keyframe: number;
  confidence: number;
  /** Matching points, in the frame's pixels and in those of the keyframe. */
  points: Point[];
  keyframe_points: Point[];
  /** The name of this keyframe, or of another that the frame shows. */
  place: string | null;
  info: Info;
}

export interface MapSighting {
  seconds: number;
  /** The number that the frame was added under, if it was. */
  keyframe: number | null;
  loop: Loop | null;
  /** The name of a keyframe that the frame shows, however recent. */
  place: string | null;
  info: Info;
}

const PIECE_BYTES = 1 << 20;

const failing = (what: string) => (cause: string) =>
  new PlaceprintError("option", `${what}: ${cause}.`);
const unusable = failing("The frame cannot be used");

export class MapEngine {
  private readonly stock: number;
  private readonly options: number;
  private map = 0;
  private frame = 0;

  constructor(
    private readonly core: Core,
    stock: ArrayBuffer,
    private readonly given: MapOptions,
  ) {
    const bytes = core.copy("model", new Uint8Array(stock));
    this.stock = core.pointerFrom(
      core.c.pp_model_open,
      [bytes, stock.byteLength],
      (cause) => new PlaceprintError("download", `stock.places ${cause}. Publish it again.`),
    );
    const defaults = core.write("pp_options", {});
    core.c.pp_default_options(this.stock, defaults);
    const [own] = core.structs("pp_options", defaults, 1);
    this.options = core.write("pp_options", {
      budget_ms: given.budgetMs ?? own.budget_ms,
      min_confidence: given.minConfidence ?? own.min_confidence,
    });
    this.startAfresh();
  }

  /** Makes it the frame of the next calls. */
  async show(picture: Picture): Promise<void> {
    const side = this.core.c.pp_lesson_useful_side();
    this.frame = await copyFrame(this.core, picture, side, "frame");
  }

  see(seconds: number, add: boolean): MapSighting {
    const values = [this.map, this.frame, seconds, Number(add), this.options];
    return this.sightingAt(
      this.core.pointerFrom(this.core.c.pp_map_see, values, unusable),
      seconds,
    );
  }

  query(before: number): Loop | null {
    const values = [this.map, this.frame, before, this.options];
    return this.sightingAt(this.core.pointerFrom(this.core.c.pp_map_query, values, unusable), 0)
      .loop;
  }

  add(): number {
    return this.core.pointerFrom(this.core.c.pp_map_add, [this.map, this.frame], unusable);
  }

  keyframes(): number[] {
    const { core } = this;
    const count = core.c.pp_map_keyframes(this.map, 0, 0);
    const numbers = core.room("keyframes", 4 * count);
    return core.numbers("Int32", numbers, core.c.pp_map_keyframes(this.map, numbers, count));
  }

  named(keyframe: number): { place: string | null; info: Info } {
    const { core } = this;
    const name = core.c.pp_map_name(this.map, keyframe);
    if (!name) return { place: null, info: {} };
    const info = JSON.parse(core.text(core.c.pp_map_info(this.map, keyframe))) as Info;
    return { place: core.text(name), info };
  }

  setName(keyframe: number, name: string | null, info?: string): void {
    const { core } = this;
    const texts = [
      name === null ? 0 : core.copyText("name", name),
      info === undefined ? 0 : core.copyText("info", info),
    ];
    const call = (_: number, error: number) =>
      core.c.pp_map_set_name(this.map, keyframe, ...texts, error);
    core.pointerFrom(call, [], failing(`Keyframe ${keyframe} cannot be named`));
  }

  /** With no file, the map is empty again. */
  load(file: Uint8Array | undefined, store: string): void {
    if (!file) return this.startAfresh();
    const { core } = this;
    const refusal = (cause: string, status: number) => {
      const wayOut = status === PP_TOO_NEW ? "Upgrade placeprint." : "It is left as it is.";
      return new PlaceprintError("storage", `${store} ${cause}. ${wayOut}`);
    };
    let offset = 0;
    do {
      const piece = file.subarray(offset, offset + PIECE_BYTES);
      const values = [this.map, offset, core.copy("map's file", piece), piece.length];
      offset = core.pointerFrom(core.c.pp_map_load, values, refusal);
    } while (offset);
  }

  unsaved(store: string): Change | undefined {
    const { core } = this;
    const failure = (cause: string) =>
      new PlaceprintError("storage", `${store} cannot be saved (${cause}). Lower maxKeyframes.`);
    const address = core.pointerFrom(core.c.pp_map_unsaved, [this.map], failure);
    if (!address) return undefined;
    const [change] = core.structs("pp_change", address, 1);
    const pieces = core.structs("pp_piece", change.pieces, change.piece_count);
    const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.size, 0));
    let at = 0;
    for (const piece of pieces)
      bytes.set(core.bytes(piece.bytes, piece.size), (at += piece.size) - piece.size);
    return { offset: change.offset, bytes, header: core.bytes(change.header, HEADER_BYTES) };
  }

  saved(): void {
    this.core.c.pp_map_saved(this.map);
  }

  private startAfresh(): void {
    const { core } = this;
    const failure = failing("The map cannot be opened");
    const hooks = core.write("pp_hooks", { clock: core.c.wasm_clock() });
    const map = core.pointerFrom(core.c.pp_map_open, [this.stock, hooks], failure);
    core.c.pp_map_close(this.map);
    this.map = map;
    const { maxKeyframes } = this.given;
    const limit = (_: number, error: number) =>
      core.c.pp_map_limit(map, Math.min(maxKeyframes!, 2 ** 30), error);
    if (maxKeyframes !== undefined) core.pointerFrom(limit, [], failure);
  }

  private sightingAt(address: number, seconds: number): MapSighting {
    const { core } = this;
    const [seen] = core.structs("pp_map_sighting", address, 1);
    const [found] = core.structs("pp_loop", seen.loop, seen.loop ? 1 : 0);
    const points = (first: number) =>
      core.structs("pp_point", first, found.point_count).map(({ x, y }): Point => [x, y]);
    const loop = seen.loop
      ? {
          keyframe: found.keyframe,
          confidence: found.confidence,
          points: points(found.points),
          keyframe_points: points(found.keyframe_points),
          ...this.named(seen.named),
        }
      : null;
    const keyframe = seen.keyframe < 0 ? null : seen.keyframe;
    return { seconds, keyframe, loop, ...this.named(seen.named) };
  }
}
