/** The latency panel: `placeprint bench`'s single stream, on this device. */
import type { Frame, Recognizer } from "../../src/index.js";
import { byId, make } from "../shared/elements.js";

const WARM_UP = 16;
const PERCENTILES = { p50: 50, p90: 90, p99: 99, max: 100 };

let run = 0;

/** Drops the figures, and any run under way: they are of a picture or a model that is gone. */
export function clearFigures(message = ""): void {
  run++;
  byId("figures").replaceChildren(message);
  byId("measuring").hidden = true;
}

export async function benchmark(
  recognizer: Recognizer,
  nextFrame: () => Frame | undefined,
  queries: number,
): Promise<void> {
  clearFigures();
  const own = run;
  const progress = Object.assign(byId<HTMLProgressElement>("measuring"), {
    hidden: false,
    value: 0,
  });
  const times: number[] = [];
  const round: number[] = [];
  let named = 0;
  let cut = 0;
  for (let query = -WARM_UP; query < queries; query++) {
    const start = performance.now();
    const frame = nextFrame();
    const result = frame && (await recognizer.recognize(frame).catch(() => undefined));
    if (own !== run) return;
    if (!result) return clearFigures("Start the camera or pick a photo first.");
    if (query < 0) continue;
    round.push(performance.now() - start);
    times.push(result.timings_ms.total);
    named += Number(result.place !== null);
    cut += Number(result.cut.length > 0);
    progress.value = query / queries;
  }
  const rows = Object.entries(PERCENTILES).map(([label, rank]) => [
    label,
    milliseconds(times, rank),
  ]);
  rows.push(
    ["p50 with reading the frame", milliseconds(round, 50)],
    ["Frames named", `${named} of ${queries}`],
    ["Frames cut to fit the budget", `${cut} of ${queries}`],
  );
  const lines = rows.map(([label, value]) =>
    make("tr", {}, make("th", { scope: "row" }, label), make("td", {}, value)),
  );
  const caption = make("caption", {}, `Measured at ${new Date().toLocaleTimeString()}`);
  clearFigures();
  byId("figures").append(make("table", {}, caption, ...lines));
}

/** By nearest rank. */
function milliseconds(times: number[], percentile: number): string {
  const sorted = [...times].sort((a, b) => a - b);
  return `${sorted[Math.ceil((percentile / 100) * sorted.length) - 1].toFixed(1)} ms`;
}
