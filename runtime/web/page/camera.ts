/** The camera, and the choice of lens. Phones often open the wrong one of their rear lenses. */

const LENS = "placeprint lens";
const SIZE = { width: { ideal: 1280 }, height: { ideal: 960 } };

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

  /** Opens the lens given, or the remembered one, or else a rear one. Throws a plain message. */
  async start(lens = remembered()): Promise<void> {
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
    const stream = await chosen.catch((error: Error) => Promise.reject(new Error(explain(error))));
    const [track] = stream.getVideoTracks();
    if (request !== this.request) return track.stop();
    this.track = track;
    track.onended = this.onLost;
    this.video.srcObject = stream;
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
    const current = [remembered(), this.track?.getSettings().deviceId].find(
      (lens) => lens && lenses.includes(lens),
    );
    const next = lenses[(lenses.indexOf(current ?? "") + 1) % lenses.length];
    remembered(next);
    return next;
  }
}

/** Reads the remembered lens, after storing `lens` if one is given. */
function remembered(lens?: string): string | null {
  try {
    if (lens) localStorage.setItem(LENS, lens);
    return localStorage.getItem(LENS);
  } catch {
    return null; // the browser's settings forbid storage
  }
}

function explain({ name }: Error): string {
  if (name === "NotAllowedError")
    return "The camera was refused. Allow it in the browser's settings, or pick a photo instead.";
  if (name === "NotFoundError") return "No camera was found. Pick a photo instead.";
  return "The camera could not be started. Close other apps that use it, or pick a photo instead.";
}
