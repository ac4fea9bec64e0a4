// Prints the worker's timings for the frames in a site's frames.json, as JSON: node latency.js SITE ROUNDS
import fs from "node:fs";

import { launch, recognizeFrames, serve } from "./browser.js";

const [folder, rounds] = process.argv.slice(2);
const [site, browser] = [await serve(folder), await launch()];
const frames = Array(Number(rounds))
  .fill(JSON.parse(fs.readFileSync(`${folder}/frames.json`)))
  .flat();
const results = await recognizeFrames(await browser.newPage(), site, "model.places", frames);
console.log(
  JSON.stringify({
    browser: browser.version(),
    timings: results.map((result) => result.timings_ms),
  }),
);
await browser.close();
site.stop();
