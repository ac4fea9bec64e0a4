/** The camera, and the choice of lens. Phones often open the wrong one of their rear lenses. */
import { recall, remember } from "../shared/preferences.js";

const SIZE = { width: { ideal: 1280 }, height: { ideal: 960 } };
/**
 * iOS asks for the camera again if it is started without a tap after a minute's pause. A little
 * less than that, since starting takes time.
 */
const LONG_PAUSE_MS = 55_000;

/** Notes when the camera was last asked for or in use. A pause is measured from then. */
export function noteWanted(): void {
  remember("camera", String(Date.now()));
}

/** Only if the visitor has started it before, and then within a tap or after a short pause. */
export function mayStart(tapped: boolean): boolean {
  const wanted = recall("camera");
  return wanted !== undefined && (tapped || Date.now() - Number(wanted) < LONG_PAUSE_MS);
}

export class Camera {
  private track?: MediaStreamTrack;
  private request = 0;

  constructor(
    private readonly video: HTMLVideoElement,
    private readonly onLost: () => void,
  ) {}

  get live(): boolean {
    return this.track?.readyState === "live";
  }

  /** Opens the lens given, or the remembered one, or else a rear one. */
  async start(lens = recall("lens")): Promise<void> {
    this.stop(); // many phones can only open one lens at a time
    const request = this.request;
    const open = (which: MediaTrackConstraints) =>
      navigator.mediaDevices.getUserMedia({ video: { ...SIZE, ...which } });
    const rear = () => open({ facingMode: { ideal: "environment" } });
    const chosen = lens
      ? open({ deviceId: { exact: lens } }).catch((error: Error) =>
          error.name === "NotAllowedError" ? Promise.reject(error) : rear(),
        )
      : rear();
    const stream = await chosen.catch((error: Error) => {
      if (request === this.request) throw error;
    });
    if (!stream) return;
    const [track] = stream.getVideoTracks();
    if (request !== this.request) return track.stop();
    this.track = track;
    track.onended = this.onLost;
    this.video.srcObject = stream;
    this.video.play().catch(() => undefined); // refused only when the stream is replaced at once
  }

  stop(): void {
    this.request++;
    this.track?.stop();
  }

  async lenses(): Promise<string[]> {
    const devices = await navigator.mediaDevices.enumerateDevices();
    return devices
      .filter((device) => device.kind === "videoinput")
      .map((device) => device.deviceId);
  }

  /** Goes on from the lens last asked for, so that one which fails to open can be passed. */
  async nextLens(): Promise<string> {
    const lenses = await this.lenses();
    const current = [recall("lens"), this.track?.getSettings().deviceId].find(
      (lens) => lens && lenses.includes(lens),
    );
    const next = lenses[(lenses.indexOf(current ?? "") + 1) % lenses.length];
    remember("lens", next);
    return next;
  }
}

/** The key of the page's word for an error of `start`. */
export function cameraProblem({ name }: Error): string {
  if (!isSecureContext) return "insecure";
  if (name === "NotAllowedError") return "camera_refused";
  return name === "NotFoundError" ? "no_camera" : "camera_failed";
}
