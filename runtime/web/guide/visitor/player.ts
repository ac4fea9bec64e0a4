/**
 * The card's player, and the small one that every screen shows for a recording that goes on
 * elsewhere. The browser's own has buttons too small for a thumb.
 */
import { guide, type Place } from "../shared/content.js";
import { byId, setText } from "../shared/elements.js";
import { show, titleOf, translated, word } from "../shared/language.js";
import { Recording } from "./recording.js";
import { addressOf } from "./routes.js";

const KEY_STEP_S = 5;

interface Track {
  place: Place;
  recording: Recording;
}

const seek = byId<HTMLInputElement>("seek");
let onCard: Track | undefined;
/** What the visitor started last, until it ends or is stopped. */
let started: Track | undefined;

/** For the place whose card is open, if one is. What is playing goes on. */
export function showPlayer(place?: Place): void {
  const file = translated(place?.audio)?.value;
  const isAtHand = (track?: Track) =>
    track?.recording.file === file && track?.place.name === place?.name;
  const make = (file: string) => ({ place: place!, recording: new Recording(file, showState) });
  hold(file ? ([onCard, started].find(isAtHand) ?? make(file)) : undefined, started);
}

/** Plays the card's recording, in place of any other. */
export function play(): void {
  if (!onCard) return;
  onCard.recording.play();
  hold(onCard, onCard);
  if (!("mediaSession" in navigator)) return;
  const { place } = onCard;
  const picture = translated(place.picture)?.value;
  navigator.mediaSession.metadata = new MediaMetadata({
    title: titleOf(place).value,
    artist: (translated(place.label?.artist) ?? translated(guide.name))?.value,
    artwork: picture ? [{ src: picture.thumbnail }] : [],
  });
}

export function isPlaying(): boolean {
  return started?.recording.playing ?? false;
}

/** Sets both tracks, and releases any that is no longer one of them. */
function hold(card: Track | undefined, playing: Track | undefined): void {
  const before = new Set([onCard, started]);
  onCard?.recording.audio.removeAttribute("id");
  [onCard, started] = [card, playing];
  onCard?.recording.audio.setAttribute("id", "audio");
  for (const track of before) if (track !== card && track !== playing) track?.recording.release();
  showState();
}

function showState(): void {
  // A headset's button can start it too.
  if (onCard?.recording.playing && started !== onCard) return hold(onCard, onCard);
  if (started?.recording.ended && !started.recording.playing) return hold(onCard, undefined);
  const elsewhere = started === onCard ? undefined : started;
  byId("player").hidden = !onCard;
  byId("small-player").hidden = !elsewhere;
  byId("audio-problem").hidden = !started?.recording.failed;
  if (onCard) showOnCard(onCard.recording);
  if (!elsewhere) return;
  const { place, recording } = elsewhere;
  showControls(recording, byId("small-play"), byId("small-time"));
  byId<HTMLAnchorElement>("small-link").href = addressOf(place.name);
  show(byId("small-title"), titleOf(place));
  byId("small-player").style.setProperty(
    "--heard",
    `${recording.position / recording.length || 0}`,
  );
}

function showOnCard(recording: Recording): void {
  const { position, length, playing, audio } = recording;
  showControls(recording, byId("play"), byId("time"));
  if (length || !playing) seek.max = String(length || 1);
  seek.value = String(length || playing ? position : 0);
  seek.disabled = !length;
  // A screen reader would say each new second over the recording.
  if (!playing || audio.seeking)
    seek.setAttribute("aria-valuetext", `${clock(position)} / ${clock(length)}`);
}

function showControls(recording: Recording, button: HTMLElement, time: HTMLElement): void {
  const { position, length, playing, audio } = recording;
  button.setAttribute("aria-label", word(playing ? "pause" : "listen"));
  button.querySelector("use")!.setAttribute("href", playing ? "#icon-pause" : "#icon-play");
  const isLoading = playing && (audio.paused || !length);
  const left = length ? clock(Math.max(0, Math.ceil(length - position))) : "";
  setText(time, isLoading ? "…" : left);
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

byId("play").onclick = () => (onCard!.recording.playing ? onCard!.recording.pause() : play());
byId("small-play").onclick = () => started!.recording[isPlaying() ? "pause" : "play"]();
byId("small-stop").onclick = () => hold(onCard, undefined);
seek.oninput = () => onCard!.recording.seek(seek.valueAsNumber);
seek.onkeydown = (event) => {
  const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!steps) return;
  event.preventDefault();
  onCard!.recording.seek(onCard!.recording.position + steps * KEY_STEP_S);
};
