// The library in WebKit. tests/web/test_webkit.py makes the folder that SITE names.
import assert from "node:assert/strict";
import { test } from "node:test";

import { recognizeFrames, serve } from "./browser.js";
import { assertAnswers, cases, SITE } from "./cases.js";
import { launchWebKit } from "./webkit.js";

test("the library", async (t) => {
  const [site, page] = [await serve(SITE), await launchWebKit(t)];
  t.after(site.stop);
  const [first] = cases["town.places"];

  await t.test("the same pixels give Python's answer, to the last digit", async () => {
    for (const [model, frames] of Object.entries(cases))
      assertAnswers(await recognizeFrames(page, site, model, frames), frames);
  });

  await t.test("each kind of picture is read, and what is taught is kept", async () => {
    await page.goto(`${site.url}blank.html`);
    const [results, fromCamera, taught] = await page.evaluate(async ({ file, width, height }) => {
      const { Recognizer } = await import("./placeprint.js");
      const load = () => Recognizer.load("town.places", { budgetMs: Infinity });
      const recognizer = await load();
      const data = new Uint8Array(await (await fetch(file)).arrayBuffer()).slice(-width * height);
      const pixels = new ImageData(width, height);
      data.forEach((value, i) => pixels.data.set([value, value, value, 255], 4 * i));
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      canvas.getContext("2d").putImageData(pixels, 0, 0);
      const blob = await new Promise((resolve) => canvas.toBlob(resolve));
      const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
      await image.decode();
      const results = [];
      for (const picture of [pixels, canvas, blob, image, await createImageBitmap(canvas)])
        results.push(await recognizer.recognize(picture));

      const srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
      const video = Object.assign(document.createElement("video"), { srcObject, muted: true });
      await document.body.appendChild(video).play();
      await new Promise((shown) => video.requestVideoFrameCallback(shown));
      const fromCamera = await recognizer.recognize(video);
      await recognizer.teach("test card", video);
      return [results, fromCamera, (await load()).taught];
    }, first);
    assertAnswers(results, Array(5).fill(first));
    assert.deepEqual([fromCamera.place, fromCamera.keypoints > 0], [null, true]);
    assert.deepEqual(taught, { "test card": 1 });
  });
});
