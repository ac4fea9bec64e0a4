// Prints a caller's median times for a site's frame.rgba, as JSON: node interfaces.js SITE WIDTH HEIGHT
import fs from "node:fs";

import { launch, playing, serve, videoFrame } from "./browser.js";

async function medianMs(recognizer, frame) {
  const times = [];
  for (const end = performance.now() + 1000; times.length < 4 || performance.now() < end;) {
    const start = performance.now();
    await recognizer.recognize(frame, { budgetMs: Infinity });
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

const folder = process.argv[2];
const [width, height] = process.argv.slice(3).map(Number);
const { Recognizer } = await import("../../../build/npm/node.js");
const data = new Uint8Array(fs.readFileSync(`${folder}/frame.rgba`));
const inNode = await medianMs(await Recognizer.load(`${folder}/model.places`), {
  data,
  width,
  height,
});

const [site, browser] = [await serve(folder), await launch()];
const page = await browser.newPage();
await page.goto(`${site.url}blank.html`);
await page.addScriptTag({ content: [medianMs, playing, videoFrame].join("\n") });
const inBrowser = await page.evaluate(
  async ([width, height]) => {
    const { Recognizer } = await import("./placeprint.js");
    const recognizer = await Recognizer.load("model.places");
    const bytes = new Uint8ClampedArray(await (await fetch("frame.rgba")).arrayBuffer());
    const pixels = new ImageData(bytes, width, height);
    const luma = bytes.filter((_, i) => i % 4 === 1);
    const frame = videoFrame({ data: luma, width, height });
    return {
      "Browser, ImageData": await medianMs(recognizer, pixels),
      "Browser, bitmap": await medianMs(recognizer, await createImageBitmap(pixels)),
      "Browser, VideoFrame": await medianMs(recognizer, frame),
      "Browser, video element": await medianMs(recognizer, await playing(frame)),
    };
  },
  [width, height],
);
console.log(JSON.stringify({ "Node, RGBA": inNode, ...inBrowser }));
await browser.close();
site.stop();
