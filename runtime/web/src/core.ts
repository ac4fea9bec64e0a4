/** core.wasm: the functions of placeprint.h, and reading and writing its structs by field name. */
import { PlaceprintError } from "./errors.js";

type Functions = Record<`${"pp" | "wasm"}_${string}`, (...values: number[]) => number>;
type Exports = Functions & { memory: WebAssembly.Memory; _initialize(): void };
type Scalar = "Int32" | "Uint32" | "Float32" | "Float64";
export type Struct = Record<string, number>;

interface Layout {
  size: number;
  fields: Record<string, { offset: number; type: Scalar }>;
}

export const PP_TOO_NEW = 3;
export const PP_BAD_ARGUMENT = 4;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The module with its relaxed SIMD kernels put in, if they run here. The answers are the same. */
function fastest(binary: ArrayBuffer): BufferSource {
  const [count, added, size] = new Uint32Array(binary.slice(-12));
  const end = binary.byteLength - 12 - 4 * count;
  if (added > end || size > binary.byteLength) return binary;
  const steps = new Uint32Array(binary.slice(end, -12));
  const [bytes, relaxed] = [new Uint8Array(binary), new Uint8Array(size)];
  for (let i = 0, at = 0, fresh = end - added; i < count; i += 3) {
    if (!(at + steps[i] + steps[i + 1] <= size)) return binary;
    relaxed.set(bytes.subarray(fresh, (fresh += steps[i])), at);
    relaxed.set(bytes.subarray(steps[i + 2], steps[i + 2] + steps[i + 1]), (at += steps[i]));
    at += steps[i + 1];
  }
  return WebAssembly.validate(relaxed) ? relaxed : binary;
}

export class Core {
  private readonly layouts: Record<string, Layout> = {};
  private readonly rooms = new Map<string, { address: number; size: number }>();

  private constructor(readonly c: Exports) {
    c._initialize();
    for (let i = 0, row; (row = c.wasm_field(i)); i++) {
      const [owner, size, name, offset, type] = this.numbers("Uint32", row, 5);
      const { fields } = (this.layouts[this.text(owner)] ??= { size, fields: {} });
      fields[this.text(name)] = { offset, type: this.text(type) as Scalar };
    }
  }

  static async open(binary: ArrayBuffer): Promise<Core> {
    // The C++ library imports a few system calls for its last words. None is made otherwise.
    const system = new Proxy({}, { get: () => () => 0 });
    const imports = { env: { now: () => performance.now() }, wasi_snapshot_preview1: system };
    const isModule = binary.byteLength > 16 && new DataView(binary).getUint32(0) === 0x0061736d;
    const exports =
      isModule && (await WebAssembly.instantiate(fastest(binary), imports)).instance.exports;
    if (!exports || !("wasm_field" in exports)) {
      throw new PlaceprintError(
        "download",
        "core.wasm is not this placeprint's. Publish it beside worker.js, or set `assets` to their folder.",
      );
    }
    return new Core(exports as Exports);
  }

  /** Memory that stays its name's until more is asked for under that name. */
  room(name: string, size: number): number {
    const held = this.rooms.get(name);
    if (held && held.size >= size) return held.address;
    this.release(name);
    const address = size < 2 ** 32 && this.c.wasm_allocate(size || 1) >>> 0;
    if (!address)
      throw new PlaceprintError("unsupported", `There is not enough memory for the ${name}.`);
    this.rooms.set(name, { address, size });
    return address;
  }

  release(name: string): void {
    this.c.wasm_free(this.rooms.get(name)?.address ?? 0);
    this.rooms.delete(name);
  }

  copyText(name: string, text: string): number {
    return this.copy(name, new TextEncoder().encode(`${text}\0`));
  }

  bytes(address: number, count: number): Uint8Array {
    return new Uint8Array(this.c.memory.buffer, address >>> 0, count).slice();
  }

  copy(name: string, values: ArrayBufferView): number {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const address = this.room(name, bytes.length);
    new Uint8Array(this.c.memory.buffer).set(bytes, address);
    return address;
  }

  /** Fills in a struct, with its size and with 0 in the other fields. It lasts as its room does. */
  write(struct: string, values: Struct, room = struct): number {
    const { size, fields } = this.layouts[struct];
    const address = this.copy(room, new Uint8Array(size));
    const view = new DataView(this.c.memory.buffer, address);
    for (const [name, value] of Object.entries({ ...values, size }))
      view[`set${fields[name].type}`](fields[name].offset, value, true);
    return address;
  }

  structs(struct: string, address: number, count: number): Struct[] {
    const { size, fields } = this.layouts[struct];
    const view = new DataView(this.c.memory.buffer, address >>> 0);
    const listed = Object.entries(fields);
    return Array.from({ length: count }, (_, i) => {
      const values: Struct = {};
      for (const [name, { offset, type }] of listed)
        values[name] = view[`get${type}`](i * size + offset, true);
      return values;
    });
  }

  offsetOf(struct: string, field: string): number {
    return this.layouts[struct].fields[field].offset;
  }

  numbers(type: Scalar, address: number, count: number): number[] {
    return Array.from(new globalThis[`${type}Array`](this.c.memory.buffer, address >>> 0, count));
  }

  text(address: number): string {
    const bytes = new Uint8Array(this.c.memory.buffer, address >>> 0);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** All that a function such as pp_stage_name gives. */
  names(name: (index: number) => number): string[] {
    const names = [];
    for (let address; (address = name(names.length));) names.push(this.text(address));
    return names;
  }

  /** Calls a function whose last arguments take a pointer and an error, and gives the pointer. */
  pointerFrom(
    call: (...values: number[]) => number,
    values: number[],
    failure: (cause: string, status: number) => Error,
  ): number {
    const [out, error] = [this.room("pointer", 4), this.room("error", this.c.wasm_error_size())];
    const status = call(...values, out, error);
    if (status !== 0) throw failure(this.text(error), status);
    return this.numbers("Uint32", out, 1)[0];
  }
}
