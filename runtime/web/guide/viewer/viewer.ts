/** The camera screen: off, live, or showing a photo. The guide and the check page share it. */
import type { Point, Recognizer } from "../../src/index.js";
import type { Model } from "../offline/model.js";
import { places } from "../shared/content.js";
import { byId } from "../shared/elements.js";
import { Camera, cameraProblem, mayStart, noteWanted } from "./camera.js";
import { shownProblem, showHint, showHintFor, showLoading, showNotice } from "./messages.js";
import { drawPhoto, fitTo, photo, showOutline, video } from "./stage.js";
import { watch, type Sight } from "./watching.js";

/** An outline stays this long, so that it does not flicker. */
const OUTLINE_MS = 400;
/** Another app may have had the camera for a moment, so these are worth another try. */
const PASSING = ["camera_failed", "no_camera"];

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
    document.addEventListener("visibilitychange", () => this.followPage());
    addEventListener("pageshow", ({ persisted }) => persisted && this.followPage());
    addEventListener("pagehide", () => this.camera.live && noteWanted());
    model.addEventListener("change", () => void this.look());
    model.addEventListener("progress", () => this.showProgress());
  }

  /** `tapped` says that this call is inside the visitor's tap. */
  setShown(shown: boolean, tapped = false): void {
    if (shown === this.shown) return;
    if (this.camera.live) noteWanted();
    this.shown = shown;
    if (shown && mayStart(tapped)) void this.useCamera();
    else this.turnOff(this.model.problem);
  }

  /** While paused, the camera runs and the recognizer is free for another use. */
  setPaused(paused: boolean): void {
    this.paused = paused;
    if (this.source === "camera") void this.look();
  }

  /** Recognizes again now, even if the picture is still or is a photo. */
  lookAnew(): void {
    void this.look();
  }

  /** iOS hands a frozen stream back to a page that was put away, so a new one is always opened. */
  private followPage(): void {
    if (!this.shown || !(this.source === "camera" || PASSING.includes(shownProblem() ?? "")))
      return;
    if (document.hidden) {
      noteWanted();
      this.stop(false);
    } else if (mayStart(false)) void this.useCamera();
    else this.turnOff("camera_paused");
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
    showNotice(source === "none", problem);
    showHint();
  }

  private turnOff(problem?: string): void {
    this.setSource("none", problem);
  }

  private async useCamera(lens?: string): Promise<void> {
    noteWanted();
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
    showHint("looking");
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
    if (this.source === "none") return showNotice(true, this.deviceProblem());
    if (!recognizer) return this.showProgress();
    const only = scopeOf(recognizer);
    try {
      if (this.camera.live && !this.paused) {
        showHint("point");
        await watch(recognizer, only, wanted, (sight) => this.showSight(sight));
      } else if (!photo.hidden) {
        const result = await recognizer.recognize(photo, { budgetMs: Infinity, only });
        if (wanted()) this.showSight({ result, frame: photo, place: result.place, resting: false });
      }
    } catch {
      if (wanted()) this.turnOff(this.source === "photo" ? "bad_photo" : "camera_failed");
    }
  }

  /** The problem on show, unless it was the model's, which has been mended. */
  private deviceProblem(): string | undefined {
    const shown = shownProblem();
    return shown === "no_model" ? undefined : shown;
  }

  private showSight(sight: Sight): void {
    const { result, frame, place } = sight;
    const now = performance.now();
    if (place !== null) showHint();
    else if (frame === photo) showHint("nothing_in_photo");
    else showHintFor(result.reason);
    if (place !== null && place === result.place) {
      fitTo(frame);
      showOutline(result.outline?.map(([x, y]): Point => [x / frame.width, y / frame.height]));
      this.outlined = now;
    } else if (now - this.outlined > OUTLINE_MS) showOutline();
    this.audience.onSight(sight);
  }

  private showProgress(): void {
    if (!this.model.recognizer && this.source !== "none") showLoading(this.model.progress);
  }
}

/** A model can know works that are off display, or that the guide no longer has. */
function scopeOf(recognizer: Recognizer): string[] | undefined {
  const listed = new Set(places().map(({ name }) => name));
  const names = recognizer.places.filter((name) => listed.has(name));
  return names.length < recognizer.places.length ? names : undefined;
}
