// The library in Chromium. tests/web/test_browser.py makes the folder that SITE names.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";

import { launch, recognizeCases, serve } from "./browser.js";

const [site, browser] = [await serve(process.env.SITE), await launch()];
const cases = JSON.parse(fs.readFileSync(`${process.env.SITE}/cases.json`));
after(() => browser.close().then(site.stop));

async function inPage(work, argument) {
  const page = await browser.newPage();
  await page.goto(`${site.url}blank.html`);
  await page.evaluate(async () => void (window.placeprint = await import("./placeprint.js")));
  return page.evaluate(work, argument);
}

test("the same pixels give Python's answer, to the last digit", async () => {
  const results = await recognizeCases(await browser.newPage(), site);
  assert.ok(results.length > 5);
  results.forEach(({ timings_ms, inlier_points, ...result }, i) => {
    const { timings_ms: stages, ...expected } = cases.frames[i].expected;
    assert.deepEqual(result, expected, `case ${i}`);
    assert.deepEqual(Object.keys(timings_ms), Object.keys(stages));
    assert.equal(inlier_points.length, result.inliers);
  });
});

test("of frames that wait, only the newest is worked on, and a budget is kept", async () => {
  const reasons = await inPage(async ({ file, width, height }) => {
    const recognizer = await window.placeprint.Recognizer.load("model.places", {
      budgetMs: Infinity,
    });
    const frame = { data: new Uint8Array(await (await fetch(file)).arrayBuffer()), width, height };
    const results = await Promise.all([1, 2, 3, 4].map(() => recognizer.recognize(frame)));
    results.push(await recognizer.recognize(frame, { budgetMs: 0 }));
    const faults = [
      recognizer.recognize({ ...frame, width: 7 }),
      recognizer.recognize(frame, { budgetMs: -1 }),
    ];
    const refused = await Promise.all(faults.map((call) => call.catch((error) => error.fault)));
    recognizer.close();
    return [
      ...results.map((result) => result.reason),
      ...refused,
      await recognizer.recognize(frame).catch((error) => error.fault),
    ];
  }, cases.frames[0]);
  const late = "out_of_time";
  assert.deepEqual(reasons, ["matched", late, late, "matched", late, "frame", "option", "closed"]);
});

test("a model that Python refuses is refused here, for the same cause", async () => {
  const refused = JSON.parse(fs.readFileSync(`${process.env.SITE}/refused.json`));
  const messages = await inPage(async (files) => {
    const found = [];
    for (const file of files)
      found.push(
        await window.placeprint.Recognizer.load(file).then(
          () => "loaded",
          (error) => error.message,
        ),
      );
    return found;
  }, Object.keys(refused));
  Object.values(refused).forEach((cause, i) => assert.ok(messages[i].includes(cause), messages[i]));
});
