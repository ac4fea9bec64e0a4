/** The camera screen: off, live, or showing a photo. The guide and the check page share it. */
import type { Point, Reason } from "../../src/index.js";
import type { Model } from "../offline/model.js";
import { byId, setText } from "../shared/elements.js";
import { showWord, word } from "../shared/language.js";
import { recall, remember } from "../shared/preferences.js";
import { Camera, cameraProblem } from "./camera.js";
import { drawPhoto, fitTo, photo, showOutline, video } from "./stage.js";
import { watch, type Sight } from "./watching.js";

/** A hint or an outline stays this long, so that neither flickers. */
const HINT_MS = 1500;
const OUTLINE_MS = 400;
const HINTS: Partial<Record<Reason, string>> = {
  ambiguous: "not_sure",
  too_few_keypoints: "too_little",
};

export interface Audience {
  /** For each frame of the camera, and once for a photo. */
  onSight(sight: Sight): void;
  /** What was on the screen is gone. `anew` is set if something unrelated takes its place. */
  onBlank(anew: boolean): void;
}

export class Viewer {
  source: "none" | "camera" | "photo" = "none";
  private readonly camera = new Camera(video, () => this.turnOff("camera_failed"));
  private shown = false;
  private paused = false;
  /** Raised at every change, so that work begun before it is dropped. */
  private turn = 0;
  private picked?: File;
  private hinted = -Infinity;
  private outlined = -Infinity;

  constructor(
    private readonly model: Model,
    private readonly audience: Audience,
  ) {
    const file = byId<HTMLInputElement>("file");
    file.onchange = () => {
      if (file.files?.length) void this.usePhoto(file.files[0]);
      file.value = "";
    };
    byId("pick").onclick = byId("notice-pick").onclick = () => file.click();
    byId("resume").onclick = byId("notice-start").onclick = () => this.useCamera();
    byId("lens").onclick = async () => this.useCamera(await this.camera.nextLens());
    // iOS hands a frozen stream back to a page that was put away, so a new one is always opened.
    const followPage = () => {
      if (!this.shown || this.source !== "camera") return;
      if (document.hidden) this.stop(false);
      else void this.useCamera();
    };
    document.addEventListener("visibilitychange", followPage);
    addEventListener("pageshow", ({ persisted }) => persisted && followPage());
    model.addEventListener("change", () => void this.look());
    model.addEventListener("progress", () => this.showProgress());
  }

  /** The camera only starts by itself for a visitor who was told why, and then asked for it. */
  static allowCamera(): void {
    remember("camera", "wanted");
  }

  setShown(shown: boolean): void {
    if (shown === this.shown) return;
    this.shown = shown;
    if (shown && recall("camera")) void this.useCamera();
    else this.turnOff(this.model.problem);
  }

  /** While paused, the camera runs and the recognizer is free for another use. */
  setPaused(paused: boolean): void {
    this.paused = paused;
    if (this.source === "camera") void this.look();
  }

  /** Also at a still picture, or at the photo on show. */
  lookAnew(): void {
    void this.look();
  }

  private stop(anew: boolean): void {
    this.turn++;
    this.camera.stop();
    showOutline();
    this.audience.onBlank(anew);
  }

  private setSource(source: Viewer["source"], problem?: string): void {
    this.stop(source === "photo" || this.source === "photo");
    this.source = source;
    photo.hidden = byId("lens").hidden = true;
    video.hidden = source !== "camera";
    byId("resume").hidden = source !== "photo";
    this.showNotice(source === "none", problem);
    this.showHint();
  }

  private turnOff(problem?: string): void {
    this.setSource("none", problem);
  }

  private async useCamera(lens?: string): Promise<void> {
    Viewer.allowCamera();
    this.setSource("camera");
    if (this.model.problem) void this.model.open(); // the connection may be back
    if (document.hidden) return;
    try {
      await this.camera.start(lens);
      void this.look();
      byId("lens").hidden = (await this.camera.lenses()).length < 2 || !this.camera.live;
    } catch (error) {
      this.turnOff(this.model.problem ?? cameraProblem(error as Error));
    }
  }

  private async usePhoto(file: File): Promise<void> {
    this.setSource("photo");
    this.showHint("looking");
    const wanted = () => this.picked === file && this.source === "photo";
    this.picked = file;
    try {
      await drawPhoto(file, wanted);
    } catch {
      if (wanted()) this.turnOff("bad_photo");
      return;
    }
    if (!wanted()) return;
    photo.hidden = false;
    await this.look();
  }

  /** Starts recognizing whatever is on the screen, as soon as there is a recognizer. */
  private async look(): Promise<void> {
    const turn = ++this.turn;
    const wanted = () => turn === this.turn;
    const { recognizer, problem } = this.model;
    if (!this.shown) return;
    if (problem) return this.turnOff(problem);
    if (this.source === "none") return this.showNotice(true, this.deviceProblem());
    if (!recognizer) return this.showProgress();
    try {
      if (this.camera.live && !this.paused) {
        this.showHint("point");
        await watch(recognizer, wanted, (sight) => this.showSight(sight));
      } else if (!photo.hidden) {
        const result = await recognizer.recognize(photo, { budgetMs: Infinity });
        if (wanted()) this.showSight({ result, frame: photo, place: result.place, resting: false });
      }
    } catch {
      if (wanted()) this.turnOff(this.source === "photo" ? "bad_photo" : "camera_failed");
    }
  }

  /** The problem on show, unless it was the model's, which has been mended. */
  private deviceProblem(): string | undefined {
    const shown = byId("problem").dataset.word;
    return shown === "no_model" ? undefined : shown;
  }

  private showSight(sight: Sight): void {
    const { result, frame, place } = sight;
    const now = performance.now();
    if (place !== null) this.showHint();
    else if (frame === photo) this.showHint("nothing_in_photo");
    else if (now - this.hinted > HINT_MS) this.showHint(HINTS[result.reason] ?? "point");
    if (place !== null && place === result.place) {
      fitTo(frame);
      showOutline(result.outline?.map(([x, y]): Point => [x / frame.width, y / frame.height]));
      this.outlined = now;
    } else if (now - this.outlined > OUTLINE_MS) showOutline();
    this.audience.onSight(sight);
  }

  private showProgress(): void {
    if (this.model.recognizer || this.source === "none") return;
    const tenths = Math.floor(this.model.progress * 10); // each change is read aloud
    delete byId("hint").dataset.word;
    setText(byId("hint"), `${word("loading")}${tenths ? ` ${tenths * 10}%` : ""}`);
  }

  private showHint(key?: string): void {
    this.hinted = key ? performance.now() : -Infinity;
    showOrClear(byId("hint"), key);
  }

  private showNotice(shown: boolean, problem?: string): void {
    const hopeless = problem === "insecure" || problem === "unsupported";
    byId("notice").hidden = !shown;
    byId("tools").hidden = shown;
    byId("reasons").hidden = problem !== undefined;
    byId("notice-start").hidden = hopeless;
    byId("notice-pick").hidden = hopeless || problem === "no_model";
    showOrClear(byId("problem"), problem);
  }
}

function showOrClear(element: HTMLElement, key?: string): void {
  if (key) return showWord(element, key);
  delete element.dataset.word;
  setText(element, "");
}
