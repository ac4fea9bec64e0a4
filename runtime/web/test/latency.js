// Prints the worker's timings for a site's cases, as JSON: node latency.js SITE ROUNDS
import { launch, recognizeCases, serve } from "./browser.js";

const [folder, rounds] = process.argv.slice(2);
const [site, browser] = [await serve(folder), await launch()];
const results = await recognizeCases(await browser.newPage(), site, Number(rounds));
console.log(
  JSON.stringify({
    browser: browser.version(),
    timings: results.map((result) => result.timings_ms),
  }),
);
await browser.close();
site.stop();
