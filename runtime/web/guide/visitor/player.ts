/** The card's audio player. The browser's own has buttons too small for a thumb. */
import { guide, type Place } from "../shared/content.js";
import { byId, setText } from "../shared/elements.js";
import { titleOf, translated, word } from "../shared/language.js";

const KEY_STEP_S = 5;

const audio = byId<HTMLAudioElement>("audio");
const seek = byId<HTMLInputElement>("seek");
let loaded: Place | undefined;

/** Audio that is loaded already goes on where it is. */
export function loadAudio(place: Place): void {
  const file = translated(place.audio)?.value ?? null;
  byId("player").hidden = !file;
  if (file !== audio.getAttribute("src") || place.name !== loaded?.name) {
    if (file) audio.src = file;
    else audio.removeAttribute("src");
    audio.load();
    byId("audio-problem").hidden = true;
  }
  loaded = place;
  showState();
}

export function play(): void {
  if (audio.error) audio.load();
  byId("audio-problem").hidden = true;
  audio.play().catch(({ name }: Error) => {
    byId("audio-problem").hidden = name === "AbortError";
  });
  if (loaded && "mediaSession" in navigator) {
    const picture = translated(loaded.picture)?.value;
    navigator.mediaSession.metadata = new MediaMetadata({
      title: titleOf(loaded).value,
      artist: translated(guide.name)?.value,
      artwork: picture ? [{ src: picture.thumbnail }] : [],
    });
  }
}

export function pause(): void {
  audio.pause();
}

export function isPlaying(): boolean {
  return !audio.paused && !audio.error;
}

function showState(): void {
  const length = Number.isFinite(audio.duration) ? audio.duration : 0;
  byId("play").setAttribute("aria-label", word(isPlaying() ? "pause" : "listen"));
  byId("play-icon").setAttribute("href", isPlaying() ? "#icon-pause" : "#icon-play");
  seek.max = String(length || 1);
  seek.value = String(audio.currentTime);
  seek.disabled = !length;
  // A screen reader would say each new second over the recording.
  if (!isPlaying() || audio.seeking)
    seek.setAttribute("aria-valuetext", `${clock(audio.currentTime)} / ${clock(length)}`);
  setText(byId("time"), clock(Math.ceil(length - audio.currentTime)));
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

byId("play").onclick = () => (isPlaying() ? pause() : play());
seek.oninput = () => (audio.currentTime = seek.valueAsNumber);
seek.onkeydown = (event) => {
  const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!steps) return;
  event.preventDefault();
  audio.currentTime += steps * KEY_STEP_S;
};
audio.onerror = () => (byId("audio-problem").hidden = audio.paused);
for (const type of ["play", "pause", "timeupdate", "seeking", "durationchange", "emptied", "error"])
  audio.addEventListener(type, showState);
