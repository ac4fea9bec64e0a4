// The reference cases in the folder that SITE names, as tests/reference_cases.py wrote them.
import assert from "node:assert/strict";
import fs from "node:fs";

export const SITE = process.env.SITE;
export const read = (name) => fs.readFileSync(`${SITE}/${name}`);
/** For each model file, its frames. A frame's pixels are the end of its file. */
export const cases = JSON.parse(read("cases.json"));

export function assertAnswers(results, frames) {
  assert.ok(frames.length > 0 && results.length === frames.length);
  results.forEach(({ timings_ms, ...result }, i) => {
    assert.deepEqual(result, frames[i].answer, frames[i].file);
    assert.deepEqual(Object.keys(timings_ms), frames[i].stages);
  });
}

/** `found` holds "fault: message" for each pattern. */
export function assertRefusals(found, patterns) {
  assert.equal(found.length, patterns.length);
  patterns.forEach((pattern, i) => assert.match(found[i], pattern));
}
