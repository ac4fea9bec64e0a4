/** The walk's findings: on the page, and as a spreadsheet. */
import type { Result } from "../../src/index.js";
import { findPlace, places } from "../shared/content.js";
import { byId, fill, make, setText } from "../shared/elements.js";
import { titleOf } from "../shared/language.js";
import { findingOf, noCounts } from "./counts.js";
import type { Findings } from "./tally.js";

/** In the order of the list: what needs work comes first. */
const VERDICTS = { again: "Photograph again", good: "Good", seen: "Seen", open: "Not checked" };
const REASONS: Record<string, string> = {
  ambiguous: "In doubt",
  too_few_keypoints: "Too little to see",
  out_of_time: "This phone ran out of time",
};

const percent = (share: number) => `${Math.floor(100 * share)}%`;

export function nameOf(name: string): string {
  const place = findPlace(name) ?? { name };
  return titleOf(place).value + (place.distinction ? ` (${place.distinction})` : "");
}

/** In two lines, whose height never changes. */
export function showNow(first: string, second: string): void {
  setText(byId("now-first"), first);
  setText(byId("now-second"), second);
}

export function showResult({ place, reason, confidence, candidates }: Result): void {
  if (place !== null) return showNow(nameOf(place), `${percent(confidence)} sure`);
  const nearest = candidates[0]?.score ? `Nearest: ${nameOf(candidates[0].place)}` : "";
  showNow(REASONS[reason] ?? "Nothing named", nearest);
}

function rowOf(findings: Findings, name: string) {
  const counts = findings.get(name) ?? noCounts();
  const { frames, named, confidence, tested } = counts;
  const sure = named ? percent(confidence / named) : "";
  const all = `${frames} frame${frames === 1 ? "" : "s"}`;
  const share = tested ? `Named in ${named} of ${all}` : "Named in passing";
  const figures = tested || named ? `${share}${sure && `, ${sure} sure`}.` : "";
  return { name, frames, named, sure, figures, ...findingOf(counts, nameOf) };
}

function rowsOf(findings: Findings) {
  const rank = Object.keys(VERDICTS);
  return places()
    .map(({ name }) => rowOf(findings, name))
    .sort((a, b) => rank.indexOf(a.verdict) - rank.indexOf(b.verdict));
}

export function outcomeOf(findings: Findings, place: string): string {
  const { verdict, advice, figures } = rowOf(findings, place);
  return `${nameOf(place)}: ${VERDICTS[verdict]}. ${advice} ${figures}`;
}

export function showFindings(findings: Findings): void {
  const rows = rowsOf(findings);
  const count = (verdict: string) => rows.filter((row) => row.verdict === verdict).length;
  setText(
    byId("summary"),
    `${count("good")} good, ${count("again")} to photograph again, ${count("seen")} seen, ` +
      `${count("open")} not checked.`,
  );
  const items = rows.map(({ name, verdict, advice, figures }) => {
    const mark = make("span", { className: `verdict ${verdict}` }, VERDICTS[verdict]);
    const head = make("div", {}, make("strong", { dir: "auto" }, nameOf(name)), mark);
    return make("li", {}, head, make("p", {}, `${figures} ${advice}`.trim()));
  });
  fill(byId("findings"), items);
}

export function saveFindings(findings: Findings): void {
  const rows = rowsOf(findings).map(({ name, verdict, frames, named, sure, advice }) => [
    name,
    VERDICTS[verdict],
    frames,
    named,
    sure,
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
