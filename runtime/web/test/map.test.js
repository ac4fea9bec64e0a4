// Maps and the stock vocabulary, in Node and in Chromium. tests/maps/test_other_languages.py fills SITE.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { PlaceMap } from "../../../build/npm/map-node.js";
import { Recognizer } from "../../../build/npm/node.js";
import { launch, serve } from "./browser.js";

const SITE = process.env.SITE;
const read = (name) => fs.readFileSync(`${SITE}/${name}`);
const expected = JSON.parse(read("expected.json"));
const pixels = expected.map((_, n) => [...read(`${n}.pgm`).subarray(-320 * 240)]);

/** It runs in either, so it uses nothing from outside. */
async function story({ PlaceMap, Recognizer, folder, pixels }) {
  const frames = pixels.map((own) => ({ data: Uint8Array.from(own), width: 320, height: 240 }));
  const fault = (call) => call.then(String, (error) => error.fault);
  const open = (name, more) =>
    PlaceMap.open(name && folder + name, { budgetMs: Infinity, ...more });
  const site = await open("own.map", { maxKeyframes: 5 });
  await site.name(await site.add(frames[0]), "dock", { floor: 2 });
  const seen = await Promise.all(frames.map((frame, n) => site.see(frame, 2 * n)));
  const again = await open("own.map");

  const pair = [await open("shared.map"), await open("shared.map")];
  const numbers = await Promise.all([0, 3, 5, 7].map((n, i) => pair[i % 2].add(frames[n])));
  const shared = await open("shared.map");

  const load = () => Recognizer.load(null, { taught: `${folder}places.own`, budgetMs: Infinity });
  await (await load()).teach("quay", frames[0]);
  return {
    seen,
    reopened: [again.keyframes.length, again.names, (await again.query(frames[8])).place],
    raced: [shared.keyframes, (await shared.query(frames[5])).keyframe === numbers[2]],
    taught: (await (await load()).recognize(frames[8])).place,
    faults: [
      await fault(open(null, { maxKeyframes: 1e6 })),
      await fault(site.see(frames[0])),
      await fault(site.name(99, "x")),
      await fault(site.add({ ...frames[0], width: 7 })),
      await fault(Recognizer.load(null)),
      await fault((site.close(), site.add(frames[0]))),
    ],
  };
}

function check(found) {
  assert.deepEqual(found, {
    seen: expected,
    reopened: [5, { 0: "dock" }, "dock"],
    raced: [[0, 1, 2, 3], true],
    taught: "quay",
    faults: ["option", "option", "option", "frame", "model", "closed"],
  });
}

test("Node writes Python's very file, and refuses a damaged one", async () => {
  check(await story({ PlaceMap, Recognizer, folder: `${SITE}/`, pixels }));
  assert.ok(read("own.map").equals(read("python.map")));
  fs.truncateSync(`${SITE}/own.map`, 70_000);
  await assert.rejects(PlaceMap.open(`${SITE}/own.map`), /is damaged \(it is cut short\)/);
});

test("Chromium keeps its map in IndexedDB", async (context) => {
  fs.cpSync(new URL("../../../build/npm", import.meta.url), SITE, { recursive: true });
  fs.writeFileSync(`${SITE}/index.html`, "<!doctype html>");
  const [site, browser] = [await serve(SITE), await launch()];
  context.after(() => Promise.all([browser.close(), site.stop()]));
  const page = await browser.newPage();
  await page.goto(`${site.url}index.html`);
  const modules = `...(await import("./map.js")), ...(await import("./placeprint.js"))`;
  const given = JSON.stringify({ folder: "", pixels });
  check(await page.evaluate(`(async () => (${story})({ ${modules}, ...${given} }))()`));
});
