/** "placeprint/map": a map that grows as the camera moves. It runs on the caller's thread. */
import { host } from "#host";

import { Core } from "./core.js";
import { download } from "./download.js";
import { engineFailure, PlaceprintError, shown } from "./errors.js";
import { pictureOf, type Frame } from "./frames.js";
import { MapEngine, type Loop, type MapSighting } from "./map-engine.js";
import { checkFolder, checkOptions, MAP_RULES, type MapOptions } from "./options.js";
import type { Info } from "./result.js";
import { storageFailure, type Stamp, type Store } from "./taught/store.js";
import { asJson, checkName } from "./taught/teacher.js";

export { PlaceprintError };
export type { Frame, Loop, MapOptions, MapSighting };

const ALL = 2 ** 31 - 1;

export class PlaceMap {
  private turn: Promise<unknown> = Promise.resolve();
  /** Of the store when the engine was last like it. */
  private stamp: Stamp | undefined = "";

  private constructor(
    private engine: MapEngine | undefined,
    private readonly store: Store | undefined,
  ) {}

  /** `name` is a path in Node, and a name in IndexedDB in a browser. With none, nothing is kept. */
  static async open(name: string | null = null, options: MapOptions = {}): Promise<PlaceMap> {
    host.check();
    checkOptions(options, MAP_RULES);
    if (name !== null && !(typeof name === "string" && name))
      throw new PlaceprintError("option", `The map is ${shown(name)}. Give its name, or null.`);
    const assets =
      options.assets === undefined ? undefined : checkFolder(host.locate(String(options.assets)));
    // Written out, so that a bundler takes the two files along.
    const files = assets
      ? ["core.wasm", "stock.places"].map((file) => new URL(file, assets))
      : [new URL("./core.wasm", import.meta.url), new URL("./stock.places", import.meta.url)];
    const [binary, stock] = await download(files, host);
    const engine = new MapEngine(await Core.open(binary), stock, options);
    const map = new PlaceMap(engine, name === null ? undefined : host.store(name, undefined));
    await map.inTurn((own) => map.change(own, () => {}));
    return map;
  }

  /** Their numbers, in the order in which they were added. */
  get keyframes(): number[] {
    return this.ownEngine().keyframes();
  }

  /** Of the keyframes that have one. */
  get names(): Record<number, string> {
    const named = this.keyframes.map((n) => [n, this.ownEngine().named(n).place] as const);
    return Object.fromEntries(named.filter(([, name]) => name !== null)) as Record<number, string>;
  }

  /** Takes the camera's next frame, and unless `add` is false keeps it if the view has moved on. */
  async see(frame: Frame, seconds: number, options: { add?: boolean } = {}): Promise<MapSighting> {
    checkOptions(options, { add: [(value) => typeof value === "boolean", "true or false"] });
    if (!Number.isFinite(seconds))
      throw new PlaceprintError("option", `The frame's time is ${shown(seconds)}. Give seconds.`);
    const add = options.add ?? true;
    return this.withFrame(frame, (engine) => {
      const look = () => engine.see(seconds, add);
      const again = (seen: MapSighting) =>
        seen.keyframe === null ? seen : { ...seen, keyframe: engine.add() };
      return add ? this.change(engine, look, again) : look();
    });
  }

  /** Makes the frame a keyframe, and gives its number once it is stored. */
  async add(frame: Frame): Promise<number> {
    return this.withFrame(frame, (engine) => this.change(engine, () => engine.add()));
  }

  /** The keyframe that one frame shows, among all or among those under the number `before`. */
  async query(frame: Frame, options: { before?: number } = {}): Promise<Loop | null> {
    checkOptions(options, { before: [Number.isInteger, "a keyframe's number"] });
    return this.withFrame(frame, (engine) => engine.query(numberOf(options.before ?? ALL)));
  }

  /** Makes a keyframe answer as a place, and keeps it past any limit. `null` undoes that. */
  async name(keyframe: number, name: string | null, info?: Info): Promise<void> {
    const [number, text] = [numberOf(keyframe), info === undefined ? undefined : asJson(info)];
    if (name !== null) checkName(name);
    await this.inTurn((engine) => this.change(engine, () => engine.setName(number, name, text)));
  }

  /** Frees the engine's memory. */
  close(): void {
    this.engine = undefined;
  }

  /** The frame is read now, since a video goes on while earlier calls are answered. */
  private withFrame<T>(frame: Frame, work: (engine: MapEngine) => T | Promise<T>): Promise<T> {
    const picture = pictureOf(frame).then((own) =>
      "data" in own ? { ...own, data: Uint8Array.from(own.data) } : own,
    );
    picture.catch(() => {}); // its error is told in its turn
    return this.inTurn(async (engine) => (await engine.show(await picture), work(engine)));
  }

  /** If another has written first, the change is lost, and is made `again` on top of that. */
  private async change<T>(engine: MapEngine, first: () => T, again: (lost: T) => T = first) {
    const { store } = this;
    if (!store) return first();
    const stored = <V>(call: Promise<V>) =>
      call.catch((cause) => Promise.reject(storageFailure(store, cause, "give another name")));
    try {
      for (let make = first; ;) {
        const before = await stored(store.stamp());
        const alike = before === this.stamp;
        if (!alike) {
          this.stamp = undefined;
          engine.load(await stored(store.read()), store.name);
        }
        this.stamp = before;
        const outcome = make();
        this.stamp = undefined;
        const change = engine.unsaved(store.name);
        this.stamp = change ? await stored(store.write(before, change)) : before;
        if (this.stamp !== undefined) return (engine.saved(), outcome);
        make = () => again(outcome);
      }
    } finally {
      await store.endTurn?.();
    }
  }

  private inTurn<T>(work: (engine: MapEngine) => Promise<T>): Promise<T> {
    const done = this.turn
      .then(() => work(this.ownEngine()))
      .catch((error) => Promise.reject(engineFailure(error)));
    this.turn = done.catch(() => {});
    return done;
  }

  private ownEngine(): MapEngine {
    if (this.engine) return this.engine;
    throw new PlaceprintError("closed", "The map is closed. Open it again.");
  }
}

function numberOf(keyframe: number): number {
  if (Number.isInteger(keyframe)) return Math.max(-1, Math.min(keyframe, ALL));
  throw new PlaceprintError("option", `The keyframe is ${shown(keyframe)}. Give its number.`);
}
