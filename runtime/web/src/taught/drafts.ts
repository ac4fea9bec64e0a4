/** placeprint.h's calls for teaching. Each drafts a model, and leaves the one in use as it is. */
import { PP_BAD_ARGUMENT, PP_TOO_NEW, type Core } from "../core.js";
import { PlaceprintError } from "../errors.js";
import type { Learned } from "../result.js";
import { HEADER_BYTES, type Change } from "./store.js";

export class Drafts {
  draft: number;
  private inUse: number;
  private photos: { frame: number; name: number }[] = [];

  constructor(
    private readonly core: Core,
    private readonly trained: number,
  ) {
    this.draft = this.inUse = trained;
  }

  /** The model that was in use must have no session left. */
  adopt(): number {
    const old = this.inUse;
    this.inUse = this.draft;
    this.close(old);
    return this.inUse;
  }

  /** From how many photos a place of a model was taught. */
  photosOf(model: number, place: number): number {
    return model === this.trained ? 0 : this.core.c.pp_place_taught_photos(model, place);
  }

  from(file: ArrayBuffer | undefined, store: string): void {
    if (!file) return this.replace(this.trained);
    this.withFile(file, (bytes) => this.draftFrom(bytes, file.byteLength, store));
  }

  without(file: ArrayBuffer | undefined, store: string, name: string): { change: Change } {
    const { core } = this;
    const untaught = new PlaceprintError(
      "option",
      `Nothing was taught under the name ${JSON.stringify(name)}. See \`taught\`.`,
    );
    if (!file) throw untaught;
    return this.withFile(file, (bytes) => {
      const forget = (size: number, error: number) => {
        new DataView(core.c.memory.buffer).setUint32(size, file.byteLength, true);
        return core.c.pp_forget(bytes, size, core.copyText("name", name), error);
      };
      const size = core.pointerFrom(forget, [], (cause, status) =>
        status === PP_BAD_ARGUMENT ? untaught : refusal(store, cause, status),
      );
      this.draftFrom(bytes, size, store);
      const rest = core.bytes(bytes + HEADER_BYTES, size - HEADER_BYTES);
      return {
        change: { offset: HEADER_BYTES, bytes: rest, header: core.bytes(bytes, HEADER_BYTES) },
      };
    });
  }

  addPhoto(write: (room: string, usefulSide: number) => number, name: string): void {
    this.checkCanTeach();
    const room = `photo ${this.photos.length}`;
    const frame = write(room, this.core.c.pp_lesson_useful_side());
    this.photos.push({ frame, name: this.core.copyText(`name of the ${room}`, name) });
  }

  dropPhotos(): void {
    for (const n of this.photos.splice(0).keys())
      for (const part of ["", "pixels of the ", "name of the "])
        this.core.release(`${part}photo ${n}`);
  }

  lesson(name: string, info?: string): { change: Change; learned: Learned } {
    const { core } = this;
    const listed = (field: "frame" | "name") =>
      core.copy(
        `photos' ${field}s`,
        Uint32Array.from(this.photos, (photo) => photo[field]),
      );
    const lesson = core.write("pp_lesson", {
      name: core.copyText("name", name),
      info: info === undefined ? 0 : core.copyText("info", info),
      photos: listed("frame"),
      photo_names: listed("name"),
      photo_count: this.photos.length,
    });
    const made = core.room("taught model", 4);
    const address = core.pointerFrom(
      core.c.pp_teach,
      [this.inUse, lesson, made],
      (cause) => new PlaceprintError("option", `The place cannot be taught: ${cause}.`),
    );
    this.replace(core.numbers("Uint32", made, 1)[0]);
    const [found] = core.structs("pp_learned", address, 1);
    const names = (first: number, count: number) =>
      core
        .numbers("Int32", first, count)
        .map((n) => core.text(core.c.pp_place_name(this.draft, n)));
    return {
      change: {
        offset: found.offset,
        bytes: core.bytes(found.bytes, found.byte_count),
        header: core.bytes(found.header, HEADER_BYTES),
      },
      learned: {
        place: name,
        photos: core.c.pp_place_taught_photos(this.draft, found.place),
        quality: Math.trunc(found.quality),
        plain: found.plain !== 0,
        alike: names(found.alike, found.alike_count),
        twins: names(found.twins, found.twin_count),
      },
    };
  }

  private draftFrom(bytes: number, size: number, store: string): void {
    const { core } = this;
    const failure = (cause: string, status: number) => refusal(store, cause, status);
    this.replace(core.pointerFrom(core.c.pp_model_with_taught, [this.inUse, bytes, size], failure));
  }

  private checkCanTeach(): void {
    if ("pp_teach" in this.core.c) return;
    throw new PlaceprintError(
      "unsupported",
      "This core.wasm is from a site, and cannot use taught places. Copy the npm package's.",
    );
  }

  private withFile<T>(file: ArrayBuffer, work: (bytes: number) => T): T {
    this.checkCanTeach();
    try {
      return work(this.core.copy("taught places", new Uint8Array(file)));
    } finally {
      this.core.release("taught places");
    }
  }

  private replace(draft: number): void {
    const old = this.draft;
    this.draft = draft;
    this.close(old);
  }

  private close(model: number): void {
    if (![this.trained, this.inUse, this.draft].includes(model)) this.core.c.pp_model_close(model);
  }
}

function refusal(store: string, cause: string, status: number): PlaceprintError {
  const wayOut =
    status === PP_TOO_NEW
      ? "Upgrade placeprint."
      : "It is left as it is. Restore a copy of it, or set `taught` to start afresh.";
  return new PlaceprintError("storage", `${store} ${cause}. ${wayOut}`);
}
