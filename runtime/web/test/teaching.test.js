// Teaching and narrowing, in Node and in Chromium. tests/teaching/test_javascript.py fills SITE.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";

import { Recognizer } from "../../../build/npm/node.js";
import { launch, serve } from "./browser.js";

const SITE = process.env.SITE;
const read = (name) => fs.readFileSync(`${SITE}/${name}`);
const frame = (name) => ({ data: read(`${name}.grey`), width: 640, height: 480 });

/** It runs in either, so it uses nothing from outside. */
async function story({ load, dock, view }) {
  const fault = (call) => call.then(String, (error) => error.fault);
  const speck = { data: new Uint8Array(4), width: 2, height: 2 };
  const [first, second] = [await load(), await load()];
  const learned = [
    await first.teach("north ö", dock, { location: [59.4, 18] }),
    await second.teach("south", [dock], { location: [59.3, 18] }),
  ];
  const digest = await crypto.subtle.digest("SHA-256", await second.taughtFile());
  const loaded = await load();
  const scopes = [{}, { near: [59.3, 18] }, { only: ["north ö"] }, { near: [0, 0], radiusM: 5 }];
  const results = [];
  for (const scope of scopes) results.push(await loaded.recognize(view, scope));
  await Promise.all([
    ...[first, second, loaded, first].map((one, i) => one.teach(`speck ${i}`, speck)),
    second.forget("north ö"),
  ]);
  const last = await load();
  return {
    learned,
    digest: [...new Uint8Array(digest)],
    names: results.map((result) => result.place ?? result.reason),
    candidates: results[1].candidates,
    left: Object.keys(last.taught).sort(),
    afterwards: (await second.recognize(view)).place,
    faults: [
      await fault(last.teach("", speck)),
      await fault(last.teach("x", [])),
      await fault(last.teach("x", speck, [1])),
      await fault(last.teach("x", speck, { location: [91, 0] })),
      await fault(last.teach("x", { ...speck, width: 3 })),
      await fault(last.forget("north ö")),
      await fault(last.recognize(view, { only: ["nowhere"] })),
      await fault(last.recognize(view, { near: [91, 0] })),
      await fault((await load({ taught: false })).teach("x", speck)),
    ],
  };
}

const EXPECTED = {
  ...JSON.parse(read("expected.json")),
  digest: [...createHash("sha256").update(read("python.own")).digest()],
  names: ["ambiguous", "south", "north ö", "unknown"],
  left: ["south", "speck 0", "speck 1", "speck 2", "speck 3"],
  afterwards: "south",
  faults: ["option", "option", "option", "option", "frame", "option", "option", "option", "option"],
};

test("Node writes Python's very file beside the model, and leaves a damaged one alone", async () => {
  const load = (options) =>
    Recognizer.load(`${SITE}/town.places`, { budgetMs: Infinity, ...options });
  assert.deepEqual(await story({ load, dock: frame("dock"), view: frame("view") }), EXPECTED);

  const [running, cut] = [await load(), read("town.places.own").subarray(0, 999)];
  fs.writeFileSync(`${SITE}/town.places.own`, cut);
  for (const call of [load, () => running.teach("x", frame("dock")), () => running.forget("south")])
    await assert.rejects(call, { fault: "storage", message: /town.places.own is damaged/ });
  assert.deepEqual(read("town.places.own"), cut);
});

test("Chromium keeps the same in IndexedDB, over a reload", async (context) => {
  const [site, browser] = [await serve(SITE), await launch()];
  context.after(() => browser.close().then(site.stop));
  const page = await browser.newPage();
  const open = async () => {
    await page.goto(`${site.url}blank.html`);
    await page.evaluate(async () => {
      const { Recognizer } = await import("./placeprint.js");
      const frame = async (name) => {
        const data = new Uint8Array(await (await fetch(`${name}.grey`)).arrayBuffer());
        return { data, width: 640, height: 480 };
      };
      const load = (options) => Recognizer.load("town.places", { budgetMs: Infinity, ...options });
      window.given = { load, dock: await frame("dock"), view: await frame("view") };
    });
    return page.evaluateHandle(() => window.given);
  };
  assert.deepEqual(await page.evaluate(story, await open()), EXPECTED);

  const fromCanvas = async ({ load, dock, view }) => {
    const image = new ImageData(640, 480);
    dock.data.forEach((value, i) => image.data.set([value, value, value, 255], 4 * i));
    const canvas = new OffscreenCanvas(640, 480);
    canvas.getContext("2d").putImageData(image, 0, 0);
    const [kept, other] = [await load(), await load({ taught: "other" })];
    await other.teach("canvas", canvas);
    const filed = await load({ taught: "filed" });
    const file = new File([await canvas.convertToBlob()], "front ö.png");
    await filed.teach("file", file, { spots: [{ x: 320, y: 240, title: "Door" }] });
    const results = await Promise.all([kept, other, filed].map((one) => one.recognize(view)));
    return results.map((r) => [r.place, r.photo, r.homography.length, r.spots[0]?.title ?? ""]);
  };
  assert.deepEqual(await page.evaluate(fromCanvas, await open()), [
    ["south", "#1", 3, ""],
    ["canvas", "#1", 3, ""],
    ["file", "front ö.png", 3, "Door"],
  ]);

  const fromResponse = async () => {
    const { Recognizer } = await import("./placeprint.js");
    return Object.keys((await Recognizer.load(await fetch("town.places"))).taught).sort();
  };
  assert.deepEqual(await page.evaluate(fromResponse), EXPECTED.left);

  // A site's engine recognizes, but it neither teaches nor passes over taught places in silence.
  const withSiteCore = async ({ load, dock, view }) => {
    const refusal = (call) => call.then(String, (error) => `${error.fault}: ${error.message}`);
    const untaught = await load({ assets: "site/", taught: "none" });
    const refused = [load({ assets: "site/" }), untaught.teach("dock", dock)].map(refusal);
    return [await Promise.all(refused), (await untaught.recognize(view)).keypoints];
  };
  const [refused, keypoints] = await page.evaluate(withSiteCore, await open());
  for (const message of refused) assert.match(message, /^unsupported: .* npm package/);
  assert.ok(keypoints > 0);
});
