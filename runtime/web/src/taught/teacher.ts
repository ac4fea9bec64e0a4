/** Teaching and forgetting: the engine drafts a model, which it adopts once the store has it. */
import type { Listing } from "../engine.js";
import { kindOf, PlaceprintError, shown } from "../errors.js";
import { pictureOf, type Frame } from "../frames.js";
import type { Link } from "../host.js";
import type { Info, Learned } from "../result.js";
import { storageFailure, type Change, type Stamp, type Store } from "./store.js";

const MAX_PHOTOS = 256;

export class Teacher {
  private stamp: Stamp | undefined = "";
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly link: Link,
    private readonly store: Store,
    private readonly onChange: (listing: Listing) => void,
  ) {}

  /** A browser that refuses all storage has nothing taught, and can still recognize. */
  async load(): Promise<void> {
    await this.catchUp().catch((error: PlaceprintError) => {
      if ((error.cause as Error | undefined)?.name !== "SecurityError") throw error;
    });
  }

  /** Takes in what other tabs or programs have taught or forgotten meanwhile. */
  private async catchUp(): Promise<Stamp> {
    const stamp = await this.stored(this.store.stamp());
    if (stamp === this.stamp) return stamp;
    await this.link.call("draftFrom", (await this.file())?.buffer, this.store.name);
    return this.adopt(stamp);
  }

  file(): Promise<Uint8Array<ArrayBuffer> | undefined> {
    return this.stored(this.store.read());
  }

  async teach(name: string, photos: Frame | Frame[], info?: Info): Promise<Learned> {
    const text = info === undefined ? undefined : asJson(info);
    const frames = Array.isArray(photos) ? photos : [photos];
    if (frames.length > MAX_PHOTOS)
      throw new PlaceprintError("option", `Teach at most ${MAX_PHOTOS} photos at a time.`);
    checkName(name);
    // Read now, since a video goes on while earlier lessons are saved.
    const pictures = await Promise.all(frames.map(pictureOf));
    return this.inTurn(async () => {
      await this.link.call("dropPhotos");
      for (const [n, picture] of pictures.entries())
        await this.link.call("addPhoto", picture, nameOf(frames[n]));
      const { learned } = await this.save(() => this.link.call("draftLesson", name, text));
      await this.link.call("dropPhotos");
      return learned;
    });
  }

  async forget(name: string): Promise<void> {
    checkName(name);
    const draft = async () =>
      this.link.call("draftWithout", (await this.file())?.buffer, this.store.name, name);
    await this.inTurn(() => this.save(draft));
  }

  /** If another has written first, the draft is made again on top of that. */
  private async save<Draft extends { change: Change }>(make: () => Promise<Draft>): Promise<Draft> {
    try {
      for (;;) {
        const before = await this.catchUp();
        const draft = await make();
        this.stamp = undefined;
        const after = await this.stored(this.store.write(before, draft.change));
        if (after === undefined) continue;
        await this.adopt(after);
        return draft;
      }
    } finally {
      await this.store.endTurn?.();
    }
  }

  private async adopt(stamp: Stamp): Promise<Stamp> {
    this.onChange(await this.link.call("adoptDraft"));
    return (this.stamp = stamp);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.turn.then(work);
    this.turn = done.catch(() => {});
    return done;
  }

  private stored<T>(call: Promise<T>): Promise<T> {
    return call.catch((cause) => Promise.reject(storageFailure(this.store, cause)));
  }
}

/** That of a file. Other frames have none. */
function nameOf(frame: Frame): string {
  return kindOf(frame) === "File" ? (frame as File).name : "";
}

export function checkName(name: string): void {
  if (typeof name !== "string" || /[\0\p{Surrogate}]/u.test(name))
    throw new PlaceprintError("option", `The name is ${shown(name)}. Give a line of text.`);
}

export function asJson(info: Info): string {
  try {
    return JSON.stringify(info) ?? "null";
  } catch (cause) {
    const message = `The info cannot be stored (${String(cause)}). Give an object of plain values.`;
    throw new PlaceprintError("option", message, { cause });
  }
}
