/** A double tap is one action. Its second half would land on whatever the first has uncovered. */
import { make } from "../shared/elements.js";

/** Phones count two taps as one gesture within 300 to 350 ms. */
const DOUBLE_TAP_MS = 400;

/** For what changes the screen: the page's own links, and whatever has `data-once`. */
export function absorbSecondTaps(): void {
  const cover = ({ target, detail, clientX, clientY }: MouseEvent) => {
    const byKeyboard = !detail;
    if (byKeyboard || !(target as Element).closest("a[href^='#'], [data-once]")) return;
    const shield = make("div", { className: "shield" });
    Object.assign(shield.style, { left: `${clientX}px`, top: `${clientY}px` });
    shield.onmousedown = (event) => event.preventDefault(); // the focus stays where it was put
    document.body.append(shield);
    setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
  };
  addEventListener("click", cover, { capture: true });
}
