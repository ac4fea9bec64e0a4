/** Reading a model file, with the checks of placeprint/model_file.py (docs/format.md). */
import { damaged, PlaceprintError } from "./errors.js";
import type { Info } from "./result.js";
import { checkSettings, type Settings } from "./settings.js";

const FORMAT = 1;
const MAGIC = '{"__metadata__":{"placeprint":';

/** The arrays that the core takes, in the order of its `Array` enum. */
export const CORE_ARRAYS = {
  projection: "I16",
  projection_offset: "I32",
  references: "U8",
  profile_edges: "I16",
  signatures: "I16",
  background: "U8",
  background_splits: "I8",
  library: "U8",
  library_splits: "I8",
  poses: "U32",
  keypoint_photos: "U8",
  place_blocks: "I32",
  place_photos: "I32",
  photo_sizes: "I16",
};
const ARRAYS = { ...CORE_ARRAYS, trees: "U8", signature_baselines: "F32", place_signatures: "I32" };

export interface Model {
  places: string[];
  info: Info[];
  settings: Settings;
  bytes: Record<keyof typeof ARRAYS, Uint8Array<ArrayBuffer>>;
  words: number;
  signatures: Int16Array;
  baselines: Float32Array;
  placeSignatures: Int32Array;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

interface Manifest {
  format: number;
  places: string[];
  info: Record<string, Info>;
  quality: number[];
  settings: Settings;
}

export async function readModel(file: ArrayBuffer): Promise<Model> {
  const data = new Uint8Array(file);
  if (new TextDecoder().decode(data.subarray(8, 8 + MAGIC.length)) !== MAGIC) {
    throw damaged("it is not a placeprint model");
  }
  try {
    return await decode(data);
  } catch (error) {
    throw error instanceof PlaceprintError ? error : damaged("its header is malformed");
  }
}

async function decode(data: Uint8Array<ArrayBuffer>): Promise<Model> {
  const body = 8 + Number(new DataView(data.buffer).getBigUint64(0, true));
  if (body > data.length) throw damaged("it is cut short");
  const text = new TextDecoder().decode(data.subarray(8, body));
  const { __metadata__, ...header } = JSON.parse(text) as { __metadata__: { placeprint: string } };
  const entries = header as Record<string, Entry>;
  const manifest = JSON.parse(__metadata__.placeprint) as Manifest;
  if (manifest.format > FORMAT) {
    throw new PlaceprintError(
      "model",
      `The model has format ${manifest.format}, which is newer than this page's ${FORMAT}. The site needs to be made again.`,
    );
  }
  if (Object.values(entries).some((entry) => body + entry.data_offsets[1] > data.length)) {
    throw damaged("it is cut short");
  }
  await checkDigest(data, body + entries.checksum.data_offsets[0]);

  const { places, info, quality, settings } = manifest;
  const tables = Object.values(info).every(
    (table) => table instanceof Object && !Array.isArray(table),
  );
  if (manifest.format !== FORMAT || !places.every((name) => typeof name === "string") || !tables) {
    throw new TypeError("the manifest");
  }
  checkSettings(settings);
  const views = Object.entries(ARRAYS).map(([name, type]) => [
    name,
    view(data, body, entries[name], type),
  ]);
  const bytes = Object.fromEntries(views) as Model["bytes"];
  const [stored, words, parts] = entries.signatures.shape;
  const model = {
    places,
    settings,
    bytes,
    words,
    info: places.map((_, place) => info[place] ?? {}),
    signatures: new Int16Array(bytes.signatures.slice().buffer),
    baselines: new Float32Array(bytes.signature_baselines.slice().buffer),
    placeSignatures: new Int32Array(bytes.place_signatures.slice().buffer),
  };
  if (quality.length !== places.length || bytes.place_blocks.length !== 4 * (places.length + 1)) {
    throw damaged("the names do not fit the library");
  }
  if (new Set(places).size !== places.length) throw damaged("two places have one name");
  if (entries.signatures.shape.length !== 3 || parts !== 3 || words > 4096) {
    throw damaged("the signatures have the wrong shape");
  }
  checkSignatures(model, stored);
  return model;
}

/** SHA-256 of every byte but the checksum's own. */
async function checkDigest(data: Uint8Array<ArrayBuffer>, at: number): Promise<void> {
  const rest = new Uint8Array(data.length - 32);
  rest.set(data.subarray(0, at));
  rest.set(data.subarray(at + 32), at);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", rest));
  if (!digest.every((byte, i) => byte === data[at + i])) {
    throw damaged("its checksum does not match, so it has been altered");
  }
}

function view(data: Uint8Array<ArrayBuffer>, body: number, entry: Entry, type: string) {
  const [start, end] = entry.data_offsets;
  const size = Number(type.slice(1)) / 8;
  const whole = [start, ...entry.shape].every((n) => Number.isInteger(n) && n >= 0);
  if (
    entry.dtype !== type ||
    !whole ||
    end - start !== entry.shape.reduce((a, b) => a * b, size) ||
    (body + start) % size
  ) {
    throw damaged("an array has the wrong type or size");
  }
  return data.subarray(body + start, body + end);
}

function checkSignatures(
  { places, placeSignatures: starts, baselines }: Model,
  stored: number,
): void {
  const rising = starts.every((start, i) =>
    i === 0 ? start === 0 : start - starts[i - 1] >= Math.min(stored, 1),
  );
  if (starts.length !== places.length + 1 || !rising || starts[places.length] !== stored) {
    throw damaged("the places do not divide up the signatures");
  }
  if (baselines.length !== stored || !baselines.every((baseline) => Math.abs(baseline) <= 1)) {
    throw damaged("the baselines do not fit the signatures");
  }
}
