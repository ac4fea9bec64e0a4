// The main path in Firefox. FIREFOX names the browser.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { host } from "./host.js";
import { showScene } from "./scene.js";

const work = (name) => path.join(process.env.WORK, name);

test("a place is named, read and heard, offline too", async (t) => {
  const hosted = await host(work("site"));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 390, height: 844 },
    timeout: 90_000,
  });
  t.after(() => browser.close().then(hosted.stop).then(hosted.remove));
  const [page, errors] = [await browser.newPage(), []];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => errors.push(error));
  const click = (selector) => page.locator(selector).click();
  await page.evaluateOnNewDocument(() => {
    StorageManager.prototype.persist = async () => (window.prompted = true);
  });
  await page.goto(hosted.url);
  await page.waitForSelector(".offline[data-state=saved]");
  assert.equal(await page.evaluate(() => "prompted" in window), false);
  hosted.stop();
  await page.reload();

  await showScene(page, work("theatre.jpg"));
  await click("#start");
  await page.waitForSelector("#peek.in-view");
  await page.screenshot({ path: work("screens/firefox-camera.png") });
  await click("#peek-link");
  await page.waitForSelector("#seek:enabled");
  assert.equal(await page.$eval("#card-title", (title) => title.innerText), "Mill Theatre");
  await click("#seek");
  await page.waitForFunction(() => document.querySelector("#audio").currentTime > 25);
  await page.screenshot({ path: work("screens/firefox-card.png") });
  await click("#card-close");
  await click("#tabs [data-screen=list]");
  await page.waitForFunction(() => document.querySelector("#groups img")?.naturalWidth);
  assert.deepEqual(errors, []);
});
