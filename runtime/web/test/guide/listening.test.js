// Audio, while the visitor moves about the guide.
import assert from "node:assert/strict";
import { test } from "node:test";

import { heard, inspect, onScreen, see, tap, visit, withoutModel } from "./phone.js";

const THEATRE = "#place=Mill%20Theatre";
const position = (page) => page.locator("#seek").evaluate((seek) => seek.valueAsNumber);
const playing = (page) =>
  page.locator("audio").evaluateAll((all) => all.filter((audio) => !audio.paused).length);

test("it plays on over every screen, in a small player that leads back to its card", async (t) => {
  const { page } = await visit(t, { at: "#list", camera: "aimed" });
  await tap(page, "link", /Mill Theatre/);
  await tap(page, "button", "Listen");
  await heard(page);
  await page.locator("#audio").evaluate((audio) => (audio.loop = true));
  await page.evaluate(() => addEventListener("pause", () => (window.paused = true), true));
  assert.ok(await page.locator("#small-player").isHidden());
  const moves = {
    card: () => page.locator("#card-next").tap(),
    list: () => tap(page, "button", "Close"),
    welcome: () => tap(page, "link", "Welcome"),
    camera: () => tap(page, "link", "Start the camera"),
  };
  for (const [screen, move] of Object.entries(moves)) {
    await move();
    await onScreen(page, screen);
    await see(page, "#small-player", "Mill Theatre");
    await inspect(page, `listening-${screen}`);
  }
  await page.locator("#small-link").tap();
  await see(page, "#card-title", "Mill Theatre");
  assert.ok(await page.getByRole("button", { name: "Pause" }).isVisible());
  assert.deepEqual([await playing(page), await page.evaluate(() => window.paused)], [1, undefined]);

  await tap(page, "button", "Close");
  await onScreen(page, "camera");
  await tap(page, "button", "Pause");
  assert.equal(await playing(page), 0);
  await tap(page, "button", "Listen");
  await heard(page);
  await tap(page, "button", "Stop");
  assert.ok((await page.locator("#small-player").isHidden()) && !(await playing(page)));
});

test("another recording takes its place, and each keeps its position", async (t) => {
  const before = ({ hosted }) => void (hosted.ranges = true);
  const { page } = await visit(t, { at: THEATRE, before });
  await page.locator("#seek:enabled").fill("20");
  await tap(page, "button", "Listen");
  await heard(page, 20);
  await page.locator("#card-next").tap();
  await page.locator("#play").tap();
  assert.ok((await page.locator("#small-player").isHidden()) && (await playing(page)) <= 1);
  await tap(page, "link", "Places");
  await page.locator("#small-player").waitFor({ state: "hidden" }); // it lasts two seconds

  await page.goBack();
  await page.locator("#seek:enabled").waitFor();
  assert.equal(await position(page), 0, "what was heard to its end starts again");
  await page.locator("#play").tap();
  await page.waitForFunction(() => document.querySelector("#audio").ended);
  await page.locator("#audio").evaluate((audio) => (audio.loop = true));
  await page.locator("#play").tap();
  await page.goBack();
  await see(page, "#card-title", "Mill Theatre");
  await see(page, "#small-player", "Bakery");
  await page.reload();
  await page.locator("#seek:enabled").waitFor();
  assert.ok((await position(page)) > 20);
  await tap(page, "button", "Listen");
  await heard(page, 20);
  assert.ok(await page.locator("#audio").evaluate((audio) => audio.played.start(0) > 19));
});

test("audio that is not saved yet plays and seeks on a host without ranges", async (t) => {
  const { page } = await visit(t, { at: THEATRE, before: withoutModel });
  await tap(page, "button", "Listen");
  await heard(page);
  await page.locator("#seek:enabled").fill("45");
  await heard(page, 45);
  const from = await page
    .locator("#audio")
    .evaluate(({ played }) => played.start(played.length - 1));
  assert.ok(from > 44, `it played on from ${from}`);
});

test("audio that the browser's own request fails on is fetched whole, or says so", async (t) => {
  let reachable = false;
  const { page } = await visit(t, {
    at: THEATRE,
    serviceWorkers: "block",
    async before({ hosted, page }) {
      withoutModel({ hosted });
      // Safari gives up on a host that answers its request for a range with all of the file.
      await page.route("**/*.mp3", (route) =>
        reachable && route.request().resourceType() !== "media" ? route.continue() : route.abort(),
      );
    },
  });
  await tap(page, "button", "Listen");
  await see(page, "[role=alert]", "The audio cannot be played");
  await inspect(page, "audio-problem");
  reachable = true;
  await tap(page, "button", "Listen");
  await heard(page);
  assert.ok(await page.locator("#audio-problem").isHidden());
});
