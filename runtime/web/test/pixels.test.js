// The bytes that the engine is handed for a browser's pictures. A stand-in takes its place.
import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";

import { build } from "esbuild";

import { launch, serve, videoFrame } from "./browser.js";

const PICTURES = path.join(import.meta.dirname, "../../../tests/fixtures/map-1");
const [site, browser] = [await serve(PICTURES), await launch()];
after(() => browser.close().then(site.stop));

const { outputFiles } = await build({
  entryPoints: [path.join(import.meta.dirname, "../src/pixels.ts")],
  bundle: true,
  write: false,
  globalName: "pixels",
});
const page = await browser.newPage();
await page.goto(`${site.url}blank.html`);
await page.addScriptTag({ content: [outputFiles[0].text, videoFrame].join("\n") });
await page.evaluate(() => {
  const buffer = new ArrayBuffer(1 << 20);
  const copy = (_, data) => (new Uint8Array(buffer).set(data), 0);
  const core = { c: { memory: { buffer } }, room: () => 0, copy, write: () => 0 };
  window.firstBytes = async (picture) => {
    await window.pixels.copyFrame(core, picture, 640, "frame");
    return [...new Uint8Array(buffer, 0, 4)];
  };
});

test("a dim video frame whose black is 16 is stretched to the full range", async () => {
  const read = (luma, fullRange) =>
    page.evaluate(
      ([data, colorSpace]) =>
        window.firstBytes(videoFrame({ data, width: 2, height: 2 }, { colorSpace })),
      [luma, { fullRange }],
    );
  assert.deepEqual(await read([10, 16, 28, 59], false), [0, 0, 14, 50]);
  assert.deepEqual(await read([10, 16, 28, 59], true), [10, 16, 28, 59]);
  assert.deepEqual(await read([16, 90, 180, 235], false), [16, 90, 180, 235]);
});

test("a picture from another origin is refused, and the next one is read", async () => {
  const [refusal, next] = await page.evaluate(
    async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const refusal = await window.firstBytes(await createImageBitmap(image)).catch((e) => e.fault);
      const clear = await createImageBitmap(new ImageData(image.width, image.height));
      return [refusal, await window.firstBytes(clear)];
    },
    `${site.url.replace("localhost", "127.0.0.1")}view.png`,
  );
  assert.deepEqual([refusal, next], ["frame", [255, 255, 255, 255]]);
});
