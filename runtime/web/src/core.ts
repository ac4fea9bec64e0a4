/** The C++ core, as runtime/core/bindings/wasm.cpp exports it. */
import type { Verdict } from "./decision.js";
import { damaged } from "./errors.js";
import { CORE_ARRAYS, type Model } from "./model.js";
import type { Pixels } from "./pixels.js";
import type { Plan } from "./plan.js";
import type { Point } from "./result.js";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve(array: number, bytes: number): number;
  open(words: number): number;
  shrink(
    width: number,
    height: number,
    step: number,
    toWidth: number,
    toHeight: number,
    rows: number,
    deadline: number,
  ): number;
  detect(deadline: number): number;
  available(): number;
  describe(count: number, deadline: number): number;
  measure(assignments: number, deadline: number): number;
  verify(place: number, keypoints: number, margin: number, deadline: number): number;
  profiles(): number;
  likeness(): number;
  verdict(): number;
  inliers(): number;
  keypoints(): number;
}

export interface Measured {
  profiles: Float32Array;
  /** The likeness to each stored signature, not yet normalized. */
  sums: Int32Array;
  wordsHeld: number;
}

const NAMES = Object.keys(CORE_ARRAYS) as (keyof typeof CORE_ARRAYS)[];
const EDGES = 2;
const VERDICT_FLOATS = 13;

export class Core {
  readonly profileSize: number;

  private constructor(
    private readonly wasm: Exports,
    private readonly model: Model,
  ) {
    this.profileSize = (model.bytes.profile_edges.length / 2 / EDGES) * (EDGES + 1);
  }

  static async open(binary: ArrayBuffer, model: Model): Promise<Core> {
    // The C++ library imports a few system calls for its last words. None is made otherwise.
    const system = new Proxy({}, { get: () => () => 0 });
    const imports = { env: { now: () => performance.now() }, wasi_snapshot_preview1: system };
    const wasm = (await WebAssembly.instantiate(binary, imports)).instance
      .exports as unknown as Exports;
    wasm._initialize();
    const core = new Core(wasm, model);
    NAMES.forEach((name, array) => core.put(array, model.bytes[name]));
    const fault = wasm.open(model.words);
    if (fault) {
      const text = new Uint8Array(wasm.memory.buffer, fault);
      throw damaged(new TextDecoder().decode(text.subarray(0, text.indexOf(0))));
    }
    return core;
  }

  shrink({ data, width, height }: Pixels, plan: Plan, deadline: number): boolean {
    this.put(NAMES.length, data);
    return !!this.wasm.shrink(
      width,
      height,
      data.length / (width * height),
      plan.width,
      plan.height,
      plan.rows,
      deadline,
    );
  }

  detect(deadline: number): boolean {
    return !!this.wasm.detect(deadline);
  }

  /** The keypoints described so far, and how many there are in all. */
  describe(count: number, deadline: number): [number, number] {
    return [this.wasm.describe(count, deadline), this.wasm.available()];
  }

  measure(deadline: number): Measured | null {
    const wordsHeld = this.wasm.measure(this.model.settings.assignments, deadline);
    if (wordsHeld < 0) return null;
    const { buffer } = this.wasm.memory;
    return {
      profiles: new Float32Array(buffer, this.wasm.profiles(), this.profileSize).slice(),
      sums: new Int32Array(buffer, this.wasm.likeness(), this.model.baselines.length).slice(),
      wordsHeld,
    };
  }

  /** Verdicts on as many of `places`, in order, as there was time for. */
  verify(places: number[], keypoints: number, margin: number, deadline: number): Verdict[] {
    const verdicts: Verdict[] = [];
    for (const place of places) {
      const count = this.wasm.verify(place, keypoints, margin, deadline);
      if (count < 0) break;
      const { buffer } = this.wasm.memory;
      const [evidence, x, y, across, down, ...outline] = new Float32Array(
        buffer,
        this.wasm.verdict(),
        VERDICT_FLOATS,
      );
      const inliers = new Int32Array(buffer, this.wasm.inliers(), count).slice();
      verdicts.push({ place, evidence, centre: [x, y], spread: [across, down], outline, inliers });
    }
    return verdicts;
  }

  positions(inliers: Int32Array): Point[] {
    const keypoints = new Float32Array(this.wasm.memory.buffer, this.wasm.keypoints());
    return Array.from(inliers, (i) => [keypoints[4 * i], keypoints[4 * i + 1]]);
  }

  private put(array: number, bytes: Uint8Array | Uint8ClampedArray): void {
    const address = this.wasm.reserve(array, bytes.length); // first, since it may move the memory
    new Uint8Array(this.wasm.memory.buffer).set(bytes, address);
  }
}
