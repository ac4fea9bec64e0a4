/** One audio file. It keeps its position, and seeks even where the host serves no ranges. */
import { download } from "../offline/network.js";
import { byId, make } from "../shared/elements.js";
import { recallInTab, rememberInTab } from "../shared/preferences.js";

const EVENTS = ["play", "pause", "timeupdate", "seeking", "durationchange", "emptied", "ended"];

export class Recording {
  readonly audio = byId("recordings").appendChild(make("audio", { preload: "metadata" }));
  failed = false;
  /** A position that the element has yet to take. */
  private target?: number;
  /** While all of the file is being fetched: whether it is then to play. */
  private waiting?: { toPlay: boolean };
  /** The address of the file in memory, once it is there. */
  private whole?: string;

  constructor(
    readonly file: string,
    private readonly onChange: () => void,
  ) {
    const { audio } = this;
    this.target = recallInTab<number>(file) || undefined;
    for (const type of EVENTS) audio.addEventListener(type, () => this.changed());
    audio.onloadedmetadata = audio.onplay = () => this.settle();
    audio.onerror = () => (audio.paused ? this.changed() : void this.fetchWhole());
    audio.src = file;
  }

  get playing(): boolean {
    return this.waiting?.toPlay ?? (!this.audio.paused && !this.audio.error);
  }

  get ended(): boolean {
    return this.audio.ended && this.target === undefined;
  }

  /** In seconds, as is `length`, which is 0 until it is known. */
  get position(): number {
    return this.target ?? this.audio.currentTime;
  }

  get length(): number {
    return Number.isFinite(this.audio.duration) ? this.audio.duration : 0;
  }

  /** Call it within a tap, as Safari demands. */
  play(): void {
    this.failed = false;
    if (this.audio.error && !this.waiting) this.load(this.whole ?? this.file);
    this.audio.play().catch(({ name }: Error) => {
      if (name === "NotSupportedError") void this.fetchWhole();
    });
    if (this.waiting) {
      this.waiting.toPlay = true;
      this.audio.pause();
    }
    this.changed();
  }

  pause(): void {
    if (this.waiting) this.waiting.toPlay = false;
    this.audio.pause();
    this.changed();
  }

  seek(seconds: number): void {
    this.target = Math.max(0, Math.min(seconds, this.length));
    this.settle();
    this.changed();
  }

  /** Ends its download, and frees its memory. */
  release(): void {
    this.pause();
    this.audio.remove();
    this.audio.removeAttribute("src");
    this.audio.load();
    if (this.whole) URL.revokeObjectURL(this.whole);
  }

  private changed(): void {
    if (!this.audio.isConnected) return;
    rememberInTab(this.file, this.ended ? 0 : this.position);
    this.onChange();
  }

  private load(address: string): void {
    this.target = this.position || undefined;
    this.audio.src = address;
  }

  /** Without ranges, Chromium plays a file but cannot seek in it, and Safari fails or sees no end. */
  private settle(): void {
    const { audio, target, length } = this;
    if (!audio.readyState || this.waiting) return;
    const { seekable } = audio;
    const canSeek = length && seekable.length && seekable.end(seekable.length - 1) > length - 1;
    if (!canSeek && !this.whole) {
      if (!audio.paused && (target !== undefined || !length)) void this.fetchWhole();
    } else if (target !== undefined) [audio.currentTime, this.target] = [target, undefined];
  }

  private async fetchWhole(): Promise<void> {
    if (this.waiting) return;
    const waiting = (this.waiting = { toPlay: true });
    this.audio.pause();
    const content = this.whole ? undefined : await download(this.file).catch(() => undefined);
    this.waiting = undefined;
    if (!this.audio.isConnected) return;
    if (content) this.load((this.whole = URL.createObjectURL(content)));
    if (content && waiting.toPlay) this.play();
    this.failed = !content && waiting.toPlay;
    this.changed();
  }
}
