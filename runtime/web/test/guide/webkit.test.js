// The main paths in WebKit on Linux, as one visit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { By } from "selenium-webdriver";

import { launchWebKit } from "../webkit.js";
import { host } from "./host.js";
import { showScene } from "./scene.js";

const work = (name) => path.join(process.env.WORK, name);

test("a visit", async (t) => {
  const [hosted, page] = [await host(work("site")), await launchWebKit(t)];
  t.after(() => (hosted.stop(), hosted.remove()));
  const { driver, click } = page;
  const see = (selector, text = "") =>
    page.waitForFunction(
      ([selector, text]) =>
        [...document.querySelectorAll(selector)].some(
          (one) => one.checkVisibility() && one.innerText.includes(text),
        ),
      [selector, text],
    );
  const heard = (second) =>
    page.waitForFunction(
      (second) =>
        [...document.querySelectorAll("audio")].some(
          (one) => !one.paused && !one.seeking && one.currentTime > second,
        ),
      second,
    );
  const seekTo = async (second) => {
    await see("#seek:enabled");
    await page.evaluate((value) => {
      Object.assign(document.querySelector("#seek"), { value }).dispatchEvent(new Event("input"));
    }, second);
    await heard(second + 0.1);
    const from = await page.evaluate(() => {
      const { played } = document.querySelector("#audio");
      return played.start(played.length - 1);
    });
    assert.ok(from > second - 2, `it played on from ${from} to ${second}`);
  };
  const shoot = async (name) => {
    await page.waitForFunction(() =>
      [...document.images].every((one) => !one.checkVisibility() || one.naturalWidth),
    );
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    fs.writeFileSync(work(`screens/webkit-${name}.png`), await driver.takeScreenshot(), "base64");
  };
  const watchErrors = () =>
    page.evaluate(() => {
      window.errors = [];
      for (const type of ["error", "unhandledrejection"])
        addEventListener(type, ({ message, reason }) =>
          window.errors.push(String(message ?? reason)),
        );
    });
  const step = (name, steps) =>
    t.test(name, async () => {
      await steps();
      assert.deepEqual(await page.evaluate(() => window.errors ?? []), []);
    });

  let release;
  const held = new Promise((resolve) => (release = resolve));
  await step("a printed code's audio plays and seeks, unsaved and without ranges", async () => {
    hosted.before = (name) => name === "model.places" && held;
    await page.goto(`${hosted.url}#place=Mill%20Theatre`);
    await watchErrors();
    await click("#play");
    await heard(0);
    await seekTo(30);
    await shoot("card");
  });

  await step("it plays on over the list, which is searched", async () => {
    await click("#card-close");
    await see("#small-player", "Mill Theatre");
    await driver.findElement(By.id("search")).sendKeys("cafe,");
    await see("#found", "Found: 1");
    await click("#groups li:not([hidden]) a");
    await click("#enlarge");
    await shoot("enlarged");
    const { width } = await driver.findElement(By.css("#enlarged img")).getRect();
    assert.equal(width, await page.evaluate(() => innerWidth));
    await driver.navigate().back();
    await see("#card-title", "Café");
    await click("#card-close");
    await see("#found", "Found: 1");
    await heard(30);
    await shoot("list");
    await click("#small-stop");
  });

  await step("the mock camera runs, and its test card is not in the guide", async () => {
    release();
    await click("#tabs [data-screen=welcome]");
    await see(".offline", "Ready offline");
    await shoot("welcome");
    await click("#start");
    await see("#hint", "not in the guide");
    const label = await page.evaluate(
      () => document.querySelector("video").srcObject.getTracks()[0].label,
    );
    assert.match(label, /^Mock video device/);
    await shoot("mock-camera");
    await click("#tabs [data-screen=list]");
  });

  await step("an update arrives", async () => {
    hosted.upload(work("newer"));
    await page.goto(`${hosted.url}?again#place=Elm%20Bakery`);
    await click("#tabs [data-screen=welcome]");
    await page.waitForFunction(() => document.title === "Newer");
    await see(".offline", "Ready offline");
  });

  await step("offline, a place is named from the camera and a photo, and is heard", async () => {
    hosted.stop();
    await driver.navigate().refresh();
    await watchErrors();
    await showScene(page, work("bakery.jpg"));
    await click("#start");
    await see("#peek.in-view", "The New Bakery");
    await click(".spot:not([hidden])");
    await see("#spot", "The New Bakery");
    await shoot("camera");
    await driver.findElement(By.id("file")).sendKeys(work("theatre.jpg"));
    await see("#peek.in-view", "Mill Theatre");
    await click("#peek-listen");
    await seekTo(50);
    await shoot("reading");
  });
});
