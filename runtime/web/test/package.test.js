// The npm package in Node. tests/web/test_browser.py installs it in the folder that SITE names.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { serve } from "./browser.js";
import { assertAnswers, assertRefusals, cases, read, SITE } from "./cases.js";

const entry = createRequire(`${SITE}/`).resolve("placeprint");
const { PlaceprintError, Recognizer } = await import(pathToFileURL(entry));
const MODEL = `${SITE}/town.places`;
const [first] = cases["town.places"];
const untimed = { budgetMs: Infinity };
const pixelsOf = ({ file, width, height }) => ({
  data: read(file).subarray(-width * height),
  width,
  height,
});
const frame = pixelsOf(first);
const node = (...words) =>
  execFileSync(process.execPath, words, { cwd: SITE, encoding: "utf8", timeout: 120_000 });

test("calls made all at once each get Python's answer, to the last digit", async () => {
  for (const [model, frames] of Object.entries(cases)) {
    const recognizer = await Recognizer.load(`${SITE}/${model}`, untimed);
    const calls = frames.map((one) => recognizer.recognize(pixelsOf(one)));
    assertAnswers(await Promise.all(calls), frames);
  }
});

test("a model comes from any source", async (context) => {
  const site = await serve(SITE);
  context.after(site.stop);
  const bytes = read("town.places");
  const odd = Buffer.concat([Buffer.alloc(3), bytes, Buffer.alloc(5)]).subarray(3, -5);
  for (const source of [
    pathToFileURL(MODEL),
    pathToFileURL(MODEL).href,
    `${site.url}town.places`,
    new Response(bytes),
    new Blob([bytes]),
    new Uint8Array(bytes).buffer,
    odd,
    new DataView(odd.buffer, odd.byteOffset, odd.length),
  ])
    assertAnswers([await (await Recognizer.load(source)).recognize(frame, untimed)], [first]);
  assert.deepEqual(odd, bytes);
});

test("RGB and RGBA give the answer of grey, and a budget of 0 gives none", async () => {
  const recognizer = await Recognizer.load(MODEL, untimed);
  for (const step of [3, 4]) {
    const data = new Uint8ClampedArray(step * frame.data.length).fill(255);
    frame.data.forEach((value, i) => data.fill(value, step * i, step * i + 3));
    assertAnswers([await recognizer.recognize({ ...frame, data })], [first]);
  }
  assert.equal((await recognizer.recognize(frame, { budgetMs: 0 })).reason, "out_of_time");
});

test("wrong use gets a message that names the cause", async () => {
  const [recognizer, closed] = [await Recognizer.load(MODEL), await Recognizer.load(MODEL)];
  closed.close();
  const used = new Response("model");
  await used.text();
  const refused = Object.entries(JSON.parse(read("refused.json")));
  const wrong = [
    [Recognizer.load(), /^model: The model is undefined/],
    [Recognizer.load(fs.promises.readFile(MODEL)), /^model: .*not awaited/],
    [Recognizer.load(used), /^model: .*already read/],
    [Recognizer.load(new Uint8Array()), /^model: .*empty/],
    [Recognizer.load("none.places"), /^download: .*none.places.*no such file/],
    [Recognizer.load(SITE), /^download: .*directory/],
    [Recognizer.load(MODEL, { onProgress: 1 }), /^option: onProgress is 1/],
    [
      Recognizer.load(MODEL, { onProgress: () => assert.fail("mine") }),
      /^option: onProgress.*mine/,
    ],
    [recognizer.recognize(frame, 50), /^option: The options are 50/],
    [recognizer.recognize(frame, { budget_ms: 50 }), /^option: .*no option budget_ms.*budgetMs/],
    [recognizer.recognize(frame, { budgetMs: NaN }), /^option: budgetMs is NaN/],
    [recognizer.recognize(frame, { minConfidence: 90 }), /^option: minConfidence is 90/],
    [recognizer.recognize(read(first.file)), /^frame: .*Node decodes no pictures/],
    [recognizer.recognize({ ...frame, width: "640" }), /^frame: .*width is the string/],
    [recognizer.recognize({ ...frame, width: 7 }), /^frame: .*bytes do not fit 7×/],
    [recognizer.recognize({ ...frame, data: new Float32Array(9) }), /^frame: .*a Float32Array/],
    [closed.recognize(frame), /^closed: /],
    ...refused.map(([file, cause]) => [Recognizer.load(`${SITE}/${file}`), new RegExp(cause)]),
  ];
  const told = (error) => error instanceof PlaceprintError && `${error.fault}: ${error.message}`;
  const found = await Promise.all(wrong.map(([call]) => call.then(() => "accepted", told)));
  assertRefusals(
    found,
    wrong.map(([, pattern]) => pattern),
  );
});

test("a script ends by itself without close()", () => {
  const script = `import { Recognizer } from "placeprint";
    const recognizer = await Recognizer.load("town.places", { budgetMs: Infinity });
    const result = await recognizer.recognize({ data: new Uint8Array(9), width: 3, height: 3 });
    console.log(result.reason);`;
  assert.equal(node("--input-type=module", "-e", script), "too_few_keypoints\n");
});

test("it has notices, and types that take a right program and refuse a wrong one", () => {
  assert.match(String(read("node_modules/placeprint/THIRD-PARTY-NOTICES.txt")), /musl/);
  fs.writeFileSync(
    `${SITE}/app.ts`,
    `import { Recognizer, type Result } from "placeprint";
    const recognizer = await Recognizer.load(new Uint8Array());
    const frame = { data: new Uint8Array(), width: 1, height: 1 };
    const result: Result = await recognizer.recognize(frame, { budgetMs: 50 });
    export const mirrored: boolean = result.mirrored;
    // @ts-expect-error
    await recognizer.recognize(frame, { budgetMs: "50" });`,
  );
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const flags = "--noEmit --strict --module nodenext --target es2022 --lib es2022".split(" ");
  assert.equal(node(tsc, ...flags, "app.ts"), "");
});

test("watch tracks a place, holds its name and lets it go", async () => {
  const recognizer = await Recognizer.load(MODEL, untimed);
  const blank = { ...frame, data: new Uint8Array(frame.data.length) };
  const seen = [];
  for (const [picture, seconds] of [
    [frame, 0],
    [frame, 0.03],
    [blank, 1],
    [blank, 3],
  ])
    seen.push(await recognizer.watch(picture, { seconds }));
  const { place, photo } = first.answer;
  assert.ok(place && photo);
  assert.deepEqual(
    seen.map((s) => [s.place, s.changed, s.tracked, s.steady.photo]),
    [
      [place, true, false, photo],
      [place, false, true, photo],
      [place, false, false, null],
      [null, true, false, null],
    ],
  );
  await assert.rejects(recognizer.watch(frame, { camera: [1, 2] }), /focal length/);
});
