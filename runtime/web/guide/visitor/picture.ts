/** A card's picture, and the same picture enlarged. */
import type { Place } from "../shared/content.js";
import { byId, fill, make } from "../shared/elements.js";
import { translated } from "../shared/language.js";
import { openLayer } from "./routes.js";

const enlarged = byId("enlarged");

export function showPicture(place: Place): void {
  const picture = translated(place.picture)?.value;
  byId("card-figure").hidden = !picture;
  if (!picture) return fill(byId("card-picture"), []);
  const { file: src, width, height } = picture;
  const { value: alt = "", lang = "" } = translated(place.alt) ?? {};
  // A new element, since the old one would show the last place until this picture has come.
  fill(byId("card-picture"), [make("img", { src, width, height, alt, lang })]);
}

export function isEnlarged(): boolean {
  return !enlarged.hidden;
}

/** A browser never asks again for a picture that failed, even once it has been saved. */
export function retryPictures(): void {
  for (const image of document.querySelectorAll<HTMLImageElement>("img[src]"))
    if (!image.naturalWidth) image.setAttribute("src", image.getAttribute("src")!);
}

function setEnlarged(shown: boolean): void {
  enlarged.hidden = !shown;
  enlarged.classList.remove("zoomed");
  document.body.classList.toggle("enlarging", shown);
  (shown ? enlarged : byId("enlarge")).focus({ preventScroll: true });
}

/** Between the whole picture and a closer look, which starts at these shares of its sides. */
function toggleZoom(across = 0.5, down = 0.5): void {
  enlarged.classList.toggle("zoomed");
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = enlarged;
  enlarged.scrollTo(across * scrollWidth - clientWidth / 2, down * scrollHeight - clientHeight / 2);
}

byId("card-figure").onclick = () => {
  const image = byId("card-picture").firstChild!.cloneNode() as HTMLImageElement;
  const [width, height] = ["width", "height"].map((side) => Number(image.getAttribute(side)));
  image.style.setProperty("--shape", String(width / height));
  fill(enlarged, [image]);
  openLayer(() => setEnlarged(false));
  setEnlarged(true);
};
enlarged.onclick = ({ clientX, clientY }) => {
  const { x, y, width, height } = enlarged.firstElementChild!.getBoundingClientRect();
  toggleZoom((clientX - x) / width, (clientY - y) / height);
};
enlarged.onkeydown = ({ key }) => void (key === "Enter" && toggleZoom());
