// The library in Chromium. tests/web/test_browser.py makes the folder that SITE names.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { build } from "esbuild";

import { launch, playing, recognizeFrames, serve, videoFrame } from "./browser.js";
import { assertAnswers, assertRefusals, cases, read, SITE } from "./cases.js";

const [site, browser] = [await serve(SITE), await launch()];
const page = await browser.newPage();
const [first] = cases["town.places"];
after(() => browser.close().then(site.stop));

/** `work` finds Recognizer, a loaded `recognizer`, a known `frame`, its `canvas` and `refusal`. */
async function inPage(work, argument) {
  await page.goto(`${site.url}blank.html`);
  await page.addScriptTag({ content: [playing, videoFrame].join("\n") });
  await page.evaluate(async ({ file, width, height }) => {
    const { Recognizer } = await import("./placeprint.js");
    const recognizer = await Recognizer.load("town.places", { budgetMs: Infinity });
    const data = new Uint8Array(await (await fetch(file)).arrayBuffer()).slice(-width * height);
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const image = new ImageData(width, height);
    data.forEach((value, i) => image.data.set([value, value, value, 255], 4 * i));
    canvas.getContext("2d").putImageData(image, 0, 0);
    const refusal = (call) =>
      call.then(
        () => "accepted",
        (error) => `${error.fault}: ${error.message}`,
      );
    window.given = { Recognizer, recognizer, frame: { data, width, height }, canvas, refusal };
  }, first);
  return page.evaluate(work, argument);
}

test("the same pixels give Python's answer, to the last digit", async () => {
  for (const [model, frames] of Object.entries(cases))
    assertAnswers(await recognizeFrames(page, site, model, frames), frames);
});

test("a bundle of the package needs no other file", async () => {
  const stdin = { contents: 'export * from "placeprint";', resolveDir: SITE };
  await build({ stdin, bundle: true, format: "esm", outfile: `${SITE}/bundled/app.js` });
  const results = await recognizeFrames(page, site, "town.places", [first], "./bundled/app.js");
  assertAnswers(results, [first]);
});

test("each kind of picture is read, and a large one answers in its own pixels", async () => {
  const [small, large] = await inPage(async () => {
    const { recognizer, canvas } = window.given;
    const file = await new Promise((resolve) => canvas.toBlob(resolve));
    const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
    await image.decode();
    const bitmap = await createImageBitmap(canvas);
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const results = [];
    for (const picture of [canvas, file, image, bitmap, bitmap, pixels, pixels])
      results.push(await recognizer.recognize(picture));
    const size = { resizeWidth: 7 * canvas.width, resizeHeight: 7 * canvas.height };
    return [results, await recognizer.recognize(await createImageBitmap(canvas, size))];
  });
  assertAnswers(small, Array(7).fill(first));
  assert.equal(large.place, first.answer.place);
  const wanted = first.answer.outline.flat();
  large.outline.flat().forEach((n, i) => assert.ok(Math.abs(n / 7 - wanted[i]) < 30, `${n}`));
});

test("a video's frame is read as its luma, also when it is cropped or turned", async () => {
  const [results, open] = await inPage(async () => {
    const { recognizer, frame } = window.given;
    const { data, width, height } = frame;
    const redrawn = (width, height, at) => {
      const pixel = (_, i) => at(i % width, Math.floor(i / width));
      return { data: Uint8Array.from({ length: width * height }, pixel), width, height };
    };
    const framed = redrawn(width + 32, height + 8, (x, y) => data[(y - 4) * width + x - 16]);
    const sideways = redrawn(height, width, (x, y) => data[x * width + width - 1 - y]);
    const plain = videoFrame(frame);
    const results = [];
    for (const picture of [
      plain,
      await playing(plain),
      videoFrame(frame, { format: "NV12" }),
      videoFrame(framed, { visibleRect: { x: 16, y: 4, width, height } }),
      videoFrame(sideways, { rotation: 90 }),
    ])
      results.push(await recognizer.recognize(picture));
    return [results, plain.codedWidth > 0];
  });
  assertAnswers(results, Array(5).fill(first));
  assert.ok(open);
});

test("a picture that is flipped, stretched or transparent is read as it is shown", async () => {
  const results = await inPage(async () => {
    const { recognizer, frame } = window.given;
    const { data, width, height } = frame;
    const mirrored = data.map((_, i) => data[i - 2 * (i % width) + width - 1]);
    const tall = new Uint8Array(2 * data.length).map(
      (_, i) => data[Math.floor(i / width / 2) * width + (i % width)],
    );
    const ink = new ImageData(width, height);
    data.forEach((value, i) => (ink.data[4 * i + 3] = 255 - value));
    const shown = { displayWidth: width, displayHeight: height };
    const results = [];
    for (const picture of [
      videoFrame({ data: mirrored, width, height }, { flip: true }),
      videoFrame({ data: tall, width, height: 2 * height }, shown),
      await createImageBitmap(ink),
    ])
      results.push(await recognizer.recognize(picture));
    return results;
  });
  const wanted = first.answer.outline.flat();
  for (const { place, mirrored, outline } of results) {
    assert.deepEqual([place, mirrored], [first.answer.place, false]);
    outline.flat().forEach((n, i) => assert.ok(Math.abs(n - wanted[i]) < 30, `${n}`));
  }
});

test("of frames that wait, only the newest is worked on, and a budget is kept", async () => {
  const reasons = await inPage(async () => {
    const { recognizer, frame } = window.given;
    const results = await Promise.all([1, 2, 3, 4].map(() => recognizer.recognize(frame)));
    results.push(await recognizer.recognize(frame, { budgetMs: 0 }));
    const cutOff = [1, 2].map(() => recognizer.recognize(frame).catch((error) => error.fault));
    recognizer.close();
    return [...results.map((result) => result.reason), ...(await Promise.all(cutOff))];
  });
  const late = "out_of_time";
  assert.deepEqual(reasons, ["matched", late, late, "matched", late, "closed", "closed"]);
});

test("a model comes as a response or as bytes, with progress", async () => {
  const [places, progress, kept] = await inPage(async () => {
    const { Recognizer } = window.given;
    const bytes = await (await fetch("town.places")).arrayBuffer();
    const progress = [];
    const options = { assets: "./", onProgress: (...step) => progress.push(step) };
    const places = [];
    for (const source of [bytes, new Uint8Array(bytes), await fetch("town.places")])
      places.push((await Recognizer.load(source, options)).places.length);
    return [places, progress.at(-1), bytes.byteLength];
  });
  const total = read("town.places").length + read("core.wasm").length;
  assert.deepEqual(
    [places, progress, kept],
    [[6, 6, 6], [total, total], read("town.places").length],
  );
});

test("wrong use gets a message that names the cause, and the recognizer goes on", async () => {
  const [found, place] = await inPage(async () => {
    const { Recognizer, recognizer, frame, canvas, refusal } = window.given;
    const closed = await createImageBitmap(canvas);
    closed.close();
    const load = (options) => refusal(Recognizer.load("town.places", options));
    const found = [
      await load({ assets: "lib" }),
      await load({ assets: "lib/" }),
      await load({ assets: location.href.replace("localhost", "127.0.0.1") }),
      await load({ onProgress: () => window.missing.part }),
      await refusal(Recognizer.load("none.places")),
      await refusal(recognizer.recognize(frame, { budgetMs: "50" })),
    ];
    for (const picture of [
      document.createElement("video"),
      Object.assign(document.createElement("canvas"), { width: 0 }),
      new Image(),
      closed,
      new Blob(["text"]),
      null,
      "photo.jpg",
    ])
      found.push(await refusal(recognizer.recognize(picture)));
    return [found, (await recognizer.recognize(frame)).place];
  });
  assertRefusals(found, [
    /^option: assets .* slash.*\/lib\//,
    /^download: .*lib\/core.wasm .*404/,
    /^option: assets .* origin/,
    /^option: onProgress threw .*TypeError/,
    /^download: .*none.places .*404/,
    /^option: budgetMs is the string "50"/,
    /^frame: The video has not loaded/,
    /^frame: The canvas has no pixels/,
    /^frame: The image failed/,
    /^frame: The ImageBitmap is closed/,
    /^frame: That is not a picture/,
    /^frame: The frame is null/,
    /^frame: The frame is the string/,
  ]);
  assert.equal(place, first.answer.place);
});

test("a model that Python refuses is refused here, for the same cause", async () => {
  const refused = JSON.parse(read("refused.json"));
  const found = await inPage((files) => {
    const { Recognizer, refusal } = window.given;
    return Promise.all(files.map((file) => refusal(Recognizer.load(file))));
  }, Object.keys(refused));
  assertRefusals(
    found,
    Object.values(refused).map((cause) => new RegExp(`^model: .*${cause}`)),
  );
});
