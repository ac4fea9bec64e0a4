/** The owner's check page: walk the rooms, and see what to photograph again. */
import { Model } from "../offline/model.js";
import { keepUpToDate } from "../offline/updates.js";
import { guide, places } from "../shared/content.js";
import { byId, fill, make, setText } from "../shared/elements.js";
import { useLanguage, word } from "../shared/language.js";
import { photo, visibleFrame } from "../viewer/stage.js";
import { Viewer } from "../viewer/viewer.js";
import { benchmark, clearFigures } from "./latency.js";
import { nameOf, outcomeOf, saveFindings, showFindings, showNow } from "./report.js";
import { ENOUGH_FRAMES, Tally } from "./tally.js";

/** The findings are redrawn and stored this often, rather than for every frame. */
const REPORT_MS = 500;
const TRIAL_MS = 3000;

const expected = byId<HTMLSelectElement>("expected");
const invitation = byId("now").textContent;
const model = new Model();
let tally = new Tally("");
/** Short, so that the walk to the next place is not counted against this one. */
let trial: { place: string; end: number } | undefined;
let pending: number | undefined;

const viewer = new Viewer(model, {
  onSight({ result, resting }) {
    showNow(result);
    if (!resting) tally.add(result, trial?.place);
    pending ??= setTimeout(report, REPORT_MS);
    const enough = trial && tally.of(trial.place).frames >= ENOUGH_FRAMES;
    if (viewer.source === "photo" || (enough && performance.now() > trial!.end)) endTrial();
  },
  onBlank() {
    endTrial();
    setText(byId("now"), invitation);
    clearFigures();
  },
});

function report(): void {
  pending = undefined;
  showFindings(tally);
  if (model.recognizer) tally.save();
}

function startTrial(): void {
  if (viewer.source === "none" || !model.recognizer)
    return setText(byId("outcome"), "Start the camera or pick a photo first.");
  trial = { place: expected.value, end: performance.now() + TRIAL_MS };
  tally.forget(trial.place);
  setText(byId("outcome"), "Hold the phone as a visitor would…");
  viewer.lookAnew();
}

function endTrial(): void {
  if (trial) setText(byId("outcome"), outcomeOf(tally, trial.place));
  trial = undefined;
}

function showModel(): void {
  const { recognizer, digest, cause } = model;
  const options = places().map(({ name }) => make("option", { value: name }, nameOf(name)));
  fill(expected, options);
  if (recognizer) tally = new Tally(digest);
  setText(
    byId("model"),
    recognizer ? `Model ${digest.slice(0, 8)}, with ${recognizer.places.length} places.` : cause,
  );
  showFindings(tally);
  clearFigures();
}

async function measure(frames: number): Promise<void> {
  if (!model.recognizer) return clearFigures("The model has not loaded.");
  const buttons = document.querySelectorAll<HTMLButtonElement>("[data-frames]");
  const nextFrame = { none: () => undefined, camera: visibleFrame, photo: () => photo };
  for (const button of buttons) button.disabled = true;
  viewer.setPaused(true);
  await benchmark(model.recognizer, nextFrame[viewer.source], frames);
  viewer.setPaused(false);
  for (const button of buttons) button.disabled = false;
}

useLanguage("en");
showModel();
viewer.setShown(true);
model.addEventListener("change", showModel);
byId("qr").hidden = !guide.hasQrSheet;
byId("try").onclick = startTrial;
byId("save").onclick = () => saveFindings(tally);
byId("clear").onclick = () => {
  if (!confirm("Forget what this walk has found?")) return;
  tally.clear();
  report();
};
for (const button of document.querySelectorAll<HTMLElement>("[data-frames]"))
  button.onclick = () => measure(Number(button.dataset.frames));
void keepUpToDate(model, {
  onReadiness: ({ state, cause = "" }) => setText(byId("readiness"), `${word(state)}. ${cause}`),
  onOutdated: () => location.reload(),
});
