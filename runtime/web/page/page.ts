/** The camera page: it ties the camera, the recognizer and the controls together. */
import { Steadier, type Recognizer } from "../src/index.js";
import { checkSupport } from "../src/support.js";
import { Camera } from "./camera.js";
import { HINTS, showHint, showOutline, showPlace, showProblem } from "./card.js";
import { byId, detailsOf, make, titleOf } from "./elements.js";
import { benchmark } from "./latency.js";
import { loadPublished } from "./published.js";

/** At most 15 frames a second: enough to follow a hand, and kind to the battery. */
const FRAME_MS = 66;
/** A hint or an outline stays this long, so that neither flickers. */
const HINT_MS = 1500;
const OUTLINE_MS = 400;

const video = byId<HTMLVideoElement>("camera");
const photo = byId<HTMLImageElement>("photo");
const loading = byId<HTMLProgressElement>("loading");
const camera = new Camera(video, () =>
  cameraFailed("The camera stopped. Start it again, or pick a photo."),
);
let steadier = new Steadier();
let measuring = false;
let broken = false;

function cameraFailed(problem: unknown): void {
  if (broken) return;
  showProblem(problem);
  showOutline(null);
  if (loading.hidden && photo.hidden) showHint("Pick a photo to recognize.");
  byId("resume").hidden = false;
}

async function useCamera(lens?: string): Promise<void> {
  photo.hidden = byId("resume").hidden = true;
  steadier = new Steadier();
  showProblem("");
  showOutline(null);
  try {
    await camera.start(lens);
    byId("lens").hidden = !camera.live || (await camera.lenses()).length < 2;
  } catch (problem) {
    cameraFailed(problem);
  }
}

async function usePhoto(recognizer: Recognizer, file: File): Promise<void> {
  const result = await recognizer.recognize(await stopFor(file), { budgetMs: Infinity });
  showOutline(result.outline, [photo.naturalWidth, photo.naturalHeight], false);
  if (result.place !== null) showPlace(result);
  else
    showHint(result.reason === "ambiguous" ? HINTS.ambiguous : "Nothing recognized in this photo.");
}

/** Shows the photo in the camera's stead. */
async function stopFor(file: File): Promise<HTMLImageElement> {
  camera.stop();
  showOutline(null);
  showHint("Looking…");
  byId("lens").hidden = true;
  byId("resume").hidden = false;
  URL.revokeObjectURL(photo.src);
  photo.src = URL.createObjectURL(file);
  photo.hidden = false;
  await photo.decode().catch(() => {
    photo.hidden = true;
    showHint("Pick a photo to recognize.");
    throw new Error("That is not a picture that this browser can read. Try a JPEG or PNG.");
  });
  showProblem("");
  return photo;
}

async function watch(recognizer: Recognizer): Promise<never> {
  const watching = () =>
    camera.live && video.readyState >= video.HAVE_CURRENT_DATA && !measuring && !document.hidden;
  let hinted = -Infinity;
  let outlined = -Infinity;
  for (;;) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    // A frame can vanish while a lens is being switched.
    const result =
      watching() &&
      (await recognizer.recognize(video).catch((error: unknown) => {
        if (watching()) showProblem(error);
      }));
    if (result && watching()) {
      const now = performance.now();
      showProblem("");
      const changed = steadier.update(result, now / 1000);
      if (steadier.place === null && (changed || now - hinted > HINT_MS)) {
        showHint(HINTS[result.reason]);
        hinted = now;
      } else if (changed) showPlace(result);
      if (result.place !== null && result.place === steadier.place) {
        showOutline(result.outline, [video.videoWidth, video.videoHeight]);
        outlined = now;
      } else if (now - outlined > OUTLINE_MS) showOutline(null);
    }
    await pause;
  }
}

async function measure(recognizer: Recognizer): Promise<void> {
  const [button, progress] = [byId<HTMLButtonElement>("measure"), byId("measuring")];
  measuring = button.disabled = true;
  progress.hidden = false;
  byId("figures").replaceChildren();
  try {
    if (photo.hidden && !camera.live) throw new Error("Start the camera or pick a photo first.");
    await benchmark(
      recognizer,
      photo.hidden ? video : photo,
      () => byId<HTMLDialogElement>("latency").open,
    );
  } catch (problem) {
    byId("figures").append(make("p", (problem as Error).message));
  }
  measuring = button.disabled = false;
  progress.hidden = true;
}

function connectControls(recognizer: Recognizer): void {
  const file = byId<HTMLInputElement>("file");
  file.onchange = () => {
    if (file.files?.length) usePhoto(recognizer, file.files[0]).catch(showProblem);
    file.value = "";
  };
  byId("pick").onclick = () => file.click();
  byId("measure").onclick = () => measure(recognizer);
  byId("show-latency").onclick = () => byId<HTMLDialogElement>("latency").showModal();
  byId("show-places").onclick = () => byId<HTMLDialogElement>("places").showModal();
  const items = recognizer.places.map((name, i) =>
    make(
      "li",
      make("strong", titleOf(name, recognizer.info[i])),
      make("div", ...detailsOf(recognizer.info[i])),
    ),
  );
  for (const item of items) byId("place-list").append(item);
  for (const button of document.querySelectorAll("button")) button.disabled = false;
  file.dispatchEvent(new Event("change")); // in case a photo was chosen while loading
}

async function start(): Promise<void> {
  checkSupport();
  void useCamera();
  byId("resume").onclick = () => useCamera();
  byId("lens").onclick = async () => useCamera(await camera.nextLens());
  document.onvisibilitychange = () => {
    // Phones take the camera from a page that is put away.
    if (!document.hidden && !broken && photo.hidden && !camera.live && video.srcObject)
      void useCamera();
  };
  const recognizer = await loadPublished((loaded, total) => {
    if (total) loading.value = loaded / total;
  }).finally(() => {
    // Only now, so that it finds the large files in the browser's cache.
    navigator.serviceWorker?.register("service-worker.js").catch(() => undefined);
  });
  loading.hidden = true;
  showHint(byId("resume").hidden ? "Point the camera at a place." : "Pick a photo to recognize.");
  connectControls(recognizer);
  await watch(recognizer);
}

start().catch((problem: unknown) => {
  broken = loading.hidden = byId("resume").hidden = byId("lens").hidden = true;
  camera.stop();
  showProblem(problem);
  showHint("Places cannot be recognized here.");
});
