/** Loading the published model, or the last whole one when that cannot be had. */
import { Recognizer, type LoadOptions } from "../src/index.js";

const MODEL = "model.places";
/** With a model at hand, the server gets this long to send a newer one before the page starts. */
const PATIENCE_MS = 4000;

export async function loadPublished(onProgress: LoadOptions["onProgress"]): Promise<Recognizer> {
  const address = new URL(MODEL, location.href);
  const options = { assets: new URL(".", location.href), onProgress };
  const store = await caches.open(`placeprint model ${options.assets.href}`).catch(() => undefined);
  const kept = await store?.match(address);

  // A model is only kept once it has loaded, so half of one never replaces a whole one.
  const fresh = (async () => {
    const response = await fetch(address, { cache: "no-cache" }).catch(() => undefined);
    const copy = response?.clone();
    const recognizer = await Recognizer.load(response ?? address, options);
    if (copy) await store?.put(address, copy).catch(() => undefined);
    return recognizer;
  })();
  if (!kept) return fresh;

  const patience = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const inTime = await Promise.race([fresh.catch(() => undefined), patience]);
  if (inTime) return inTime;
  try {
    const recognizer = await Recognizer.load(kept, options);
    fresh.then((late) => late.close()).catch(() => undefined); // kept for the next visit
    return recognizer;
  } catch {
    return fresh;
  }
}
