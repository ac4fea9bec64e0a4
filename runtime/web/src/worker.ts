/** The worker: it opens one model, and then answers one frame at a time. */
import { Core } from "./core.js";
import { PlaceprintError } from "./errors.js";
import { openForest } from "./forest.js";
import type { Opened, Reply, Request } from "./messages.js";
import { readModel, type Model } from "./model.js";
import { Pipeline } from "./pipeline.js";
import { readBitmap } from "./pixels.js";
import type { Point, Result } from "./result.js";

let model: Model;
let pipeline: Pipeline;

async function answer(request: Request): Promise<Opened | Result> {
  if ("model" in request) {
    model = await readModel(request.model);
    const core = await Core.open(request.core, model);
    pipeline = new Pipeline(
      model,
      core,
      await openForest(model, core.profileSize, request.onnxruntime),
    );
    await pipeline.warmUp();
    return { places: model.places, info: model.info };
  }
  const { settings } = model;
  const { frame, budgetMs = settings.budget_ms, minConfidence = settings.min_confidence } = request;
  const size: Point = [frame.width, frame.height];
  return pipeline.run(
    "data" in frame ? frame : readBitmap(frame, settings.side),
    size,
    budgetMs,
    minConfidence,
  );
}

function failure(error: unknown): Reply {
  if (error instanceof PlaceprintError) return { fault: error.fault, message: error.message };
  return {
    fault: "unsupported",
    message: `The recognizer failed (${String(error)}). Reload the page.`,
  };
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  postMessage(await answer(data).then((value) => ({ value }), failure));
};
