/** The model's own ONNX trees, run by onnxruntime-web. */
import * as ort from "onnxruntime-web/wasm";

import { damaged, PlaceprintError } from "./errors.js";
import type { Model } from "./model.js";
import { isEnsemble } from "./onnx_check.js";
import { unpack } from "./unpack.js";

export type Voter = (profiles: Float32Array) => Promise<Float32Array>;

const MAX_UNPACKED = 1 << 28;
const MAX_GROWTH = 200;

export async function openForest(
  model: Model,
  features: number,
  packedRuntime: ArrayBuffer,
): Promise<Voter> {
  const packed = model.bytes.trees;
  const onnx = await unpack(
    packed,
    "deflate",
    Math.min(MAX_UNPACKED, MAX_GROWTH * packed.length + 4096),
  ).catch(() => {
    throw damaged("the trees cannot be unpacked within their limit");
  });
  if (!isEnsemble(onnx, model.places.length))
    throw damaged("the trees are not one ensemble over its places");
  ort.env.wasm.wasmBinary = await unpack(packedRuntime, "gzip", MAX_UNPACKED).catch(() => {
    throw new PlaceprintError("download", "The file onnxruntime.bin is damaged. Reload the page.");
  });
  ort.env.wasm.numThreads = 1; // more would need special headers from the host
  try {
    const session = await ort.InferenceSession.create(onnx, {
      graphOptimizationLevel: "disabled",
      logSeverityLevel: 4,
    });
    const vote: Voter = async (profiles) => {
      const { votes } = await session.run({ profiles: new ort.Tensor(profiles, [1, features]) });
      return votes.data as Float32Array;
    };
    if ((await vote(new Float32Array(features))).length === model.places.length) return vote;
  } catch {
    throw damaged("onnxruntime refuses the trees");
  }
  throw damaged("the trees do not fit the places");
}
