/** The owner's check page: walk the rooms, and see what to photograph again. */
import { Model } from "../offline/model.js";
import { keepUpToDate } from "../offline/updates.js";
import { guide, places } from "../shared/content.js";
import { byId, fill, make, setText } from "../shared/elements.js";
import { useLanguage, word } from "../shared/language.js";
import { photo, visibleFrame } from "../viewer/stage.js";
import { Viewer } from "../viewer/viewer.js";
import { count, noCounts, type Counts } from "./counts.js";
import { benchmark, clearFigures } from "./latency.js";
import { nameOf, outcomeOf, saveFindings, showFindings, showNow, showResult } from "./report.js";
import { Tally } from "./tally.js";

/** The findings are redrawn and stored this often, rather than for every frame. */
const REPORT_MS = 500;
/** Short, so that the walk to the next place is not counted against this one. */
const TRIAL_MS = 3000;
/** Fewer frames than these prove nothing. */
const ENOUGH_FRAMES = 5;
const INTERRUPTED = "The test was interrupted, so it gives no verdict.";

const expected = byId<HTMLSelectElement>("expected");
const model = new Model();
let tally = new Tally("");
/** Its counts join the tally only once it has finished. */
let trial: { place: string; end: number; counts: Counts } | undefined;
let pending: number | undefined;

const viewer = new Viewer(model, {
  onSight({ result, resting }) {
    showResult(result);
    pending ??= setTimeout(report, REPORT_MS);
    if (!trial) {
      if (!resting) tally.pass(result);
      return;
    }
    const { place, end, counts } = trial;
    if (!resting) count(counts, place, result);
    if (viewer.source === "photo" || (counts.frames >= ENOUGH_FRAMES && performance.now() > end)) {
      tally.setTested(place, counts);
      setTrial(undefined, outcomeOf(tally.read(), place));
      report();
    }
  },
  onBlank() {
    interruptTrial();
    invite();
    clearFigures();
  },
});

function invite(): void {
  showNow("Walk the rooms,", "and point at each place.");
}

function report(): void {
  clearTimeout(pending);
  pending = undefined;
  tally.save();
  showFindings(tally.read());
}

function setTrial(next: typeof trial, message: string): void {
  trial = next;
  expected.disabled = Boolean(trial);
  setText(byId("try"), trial ? "Cancel" : "Test it");
  setText(byId("outcome"), message);
  byId("report").scrollTop = 0;
}

function startTrial(): void {
  if (viewer.source === "none" || !model.recognizer)
    return setTrial(undefined, "Start the camera or pick a photo first.");
  const next = { place: expected.value, end: performance.now() + TRIAL_MS, counts: noCounts() };
  setTrial(next, "Hold the phone as a visitor would, for three seconds…");
  viewer.lookAnew();
}

function interruptTrial(): void {
  if (trial) setTrial(undefined, INTERRUPTED);
}

function showModel(): void {
  const { recognizer, digest, cause } = model;
  const options = places().map(({ name }) =>
    make("option", { value: name, selected: name === expected.value }, nameOf(name)),
  );
  interruptTrial();
  fill(expected, options);
  if (recognizer) tally = new Tally(digest);
  setText(
    byId("model"),
    recognizer ? `Model ${digest.slice(0, 8)}, with ${recognizer.places.length} places.` : cause,
  );
  report();
  clearFigures();
}

async function measure(frames: number): Promise<void> {
  if (!model.recognizer) return clearFigures("The model has not loaded.");
  const buttons = document.querySelectorAll<HTMLButtonElement>("[data-frames]");
  const nextFrame = { none: () => undefined, camera: visibleFrame, photo: () => photo };
  for (const button of buttons) button.disabled = true;
  interruptTrial();
  viewer.setPaused(true);
  await benchmark(model.recognizer, nextFrame[viewer.source], frames);
  viewer.setPaused(false);
  for (const button of buttons) button.disabled = false;
}

useLanguage("en");
invite();
showModel();
viewer.setShown(true);
model.addEventListener("change", showModel);
byId("qr").hidden = !guide.hasQrSheet;
addEventListener("storage", () => showFindings(tally.read())); // another tab has found something
byId("try").onclick = () => (trial ? setTrial(undefined, "The test was cancelled.") : startTrial());
byId("save").onclick = () => {
  report();
  saveFindings(tally.read());
};
byId("clear").onclick = () => {
  if (!confirm("Forget what this walk has found?")) return;
  tally.clear();
  report();
};
for (const button of document.querySelectorAll<HTMLElement>("[data-frames]"))
  button.onclick = () => measure(Number(button.dataset.frames));
keepUpToDate(model, {
  onReadiness: ({ state, cause = "" }) => setText(byId("readiness"), `${word(state)}. ${cause}`),
  onOutdated: () => location.reload(),
});
