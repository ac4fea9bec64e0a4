/** The latency panel: `placeprint bench`'s single stream, on this device. */
import type { Frame, Recognizer } from "../src/index.js";
import { byId, make } from "./elements.js";

const QUERIES = 1024;
const WARM_UP = 32;
const PERCENTILES = { p50: 50, p90: 90, p99: 99, max: 100 };

/** Times frames until there are enough, or until `wanted` says no more, and shows the figures. */
export async function benchmark(
  recognizer: Recognizer,
  frame: Frame,
  wanted: () => boolean,
): Promise<void> {
  const progress = byId<HTMLProgressElement>("measuring");
  const times: number[] = [];
  const round: number[] = [];
  let named = 0;
  let cut = 0;
  for (let query = -WARM_UP; query < QUERIES; query++) {
    if (!wanted()) return;
    const start = performance.now();
    const result = await recognizer.recognize(frame);
    if (query < 0) continue;
    round.push(performance.now() - start);
    times.push(result.timings_ms.total);
    named += Number(result.place !== null);
    cut += Number(result.cut.length > 0);
    progress.value = query / QUERIES;
  }
  const rows = Object.entries(PERCENTILES).map(([label, rank]) => [
    label,
    milliseconds(times, rank),
  ]);
  rows.push(
    ["p50 with reading the frame", milliseconds(round, 50)],
    ["Frames named", `${named} of ${QUERIES}`],
    ["Frames cut to fit the budget", `${cut} of ${QUERIES}`],
  );
  const lines = rows.map(([label, value]) =>
    make("tr", Object.assign(make("th", label), { scope: "row" }), make("td", value)),
  );
  byId("figures").replaceChildren(make("table", ...lines));
}

/** By nearest rank. */
function milliseconds(times: number[], percentile: number): string {
  const sorted = [...times].sort((a, b) => a - b);
  return `${sorted[Math.ceil((percentile / 100) * sorted.length) - 1].toFixed(1)} ms`;
}
