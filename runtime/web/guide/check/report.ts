/** The walk's findings: on the page, and as a spreadsheet. */
import type { Result } from "../../src/index.js";
import { findPlace, places } from "../shared/content.js";
import { byId, fill, make, setText } from "../shared/elements.js";
import { titleOf } from "../shared/language.js";
import { findingOf, type Tally } from "./tally.js";

/** In the order of the list: what needs work comes first. */
const VERDICTS = { again: "Photograph again", good: "Good", open: "Not checked" };
const REASONS: Record<string, string> = {
  ambiguous: "In doubt",
  too_few_keypoints: "Too little to see",
  out_of_time: "Out of time",
};

const percent = (share: number) => `${Math.floor(100 * share)}%`;

export function nameOf(name: string): string {
  return titleOf(findPlace(name) ?? { name }).value;
}

export function showNow({
  place,
  reason,
  confidence,
  inliers,
  keypoints,
  candidates,
}: Result): void {
  const nearest = candidates[0]?.score ? `. Nearest: ${nameOf(candidates[0].place)}` : "";
  setText(
    byId("now"),
    place === null
      ? `${REASONS[reason] ?? "Nothing named"}${nearest}\n${keypoints} keypoints`
      : `${nameOf(place)}\n${percent(confidence)} sure, ${inliers} of ${keypoints} keypoints match`,
  );
}

export function outcomeOf(tally: Tally, place: string): string {
  const { verdict, advice } = findingOf(tally.of(place), nameOf);
  return `${nameOf(place)}: ${VERDICTS[verdict]}. ${advice}`;
}

function rowsOf(tally: Tally) {
  const rank = Object.keys(VERDICTS);
  return places()
    .map(({ name }) => ({ name, ...tally.of(name), ...findingOf(tally.of(name), nameOf) }))
    .sort((a, b) => rank.indexOf(a.verdict) - rank.indexOf(b.verdict));
}

export function showFindings(tally: Tally): void {
  const rows = rowsOf(tally);
  const count = (verdict: string) => rows.filter((row) => row.verdict === verdict).length;
  setText(
    byId("summary"),
    `${count("good")} good, ${count("again")} to photograph again, ${count("open")} not checked.`,
  );
  const items = rows.map(({ name, verdict, advice, frames, named, confidence, inliers }) => {
    const surely = `, ${percent(confidence / named)} sure, on ${Math.round(inliers / named)} keypoints`;
    const figures = `Named in ${named} of ${frames} frames${named ? surely : ""}.`;
    const mark = make("span", { className: `verdict ${verdict}` }, VERDICTS[verdict]);
    const head = make("div", {}, make("strong", { dir: "auto" }, nameOf(name)), mark);
    return make("li", {}, head, make("p", { hidden: !frames }, `${figures} ${advice}`));
  });
  fill(byId("findings"), items);
}

export function saveFindings(tally: Tally): void {
  const rows = rowsOf(tally).map(({ name, verdict, frames, named, confidence, advice }) => [
    name,
    VERDICTS[verdict],
    frames,
    named,
    named ? percent(confidence / named) : "",
    advice,
  ]);
  // The apostrophe keeps a spreadsheet from running a name as a formula.
  const quoted = (cell: unknown) =>
    `"${String(cell)
      .replace(/^[=+@-]/, "'$&")
      .replaceAll('"', '""')}"`;
  const lines = [["place", "verdict", "frames", "named", "sure", "advice"], ...rows];
  const text = lines.map((line) => `${line.map(quoted).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  make("a", { href, download: "check.csv" }).click();
}
