// Finding one's way in a guide of 60 paintings.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  listed,
  onScreen,
  readyOffline,
  resume,
  see,
  tap,
  visit,
  withoutModel,
  work,
} from "./phone.js";

const gallery = (t, options) =>
  visit(t, { site: "whole-gallery", at: "#list", before: withoutModel, ...options });
const top = (page, id) => page.locator(id).evaluate((body) => body.scrollTop);
const scroll = (page, id, to) => page.locator(id).evaluate((body, to) => (body.scrollTop = to), to);

/** The titles of the cards that it passes. */
async function followNext(page, times) {
  const titles = [];
  for (let count = 0; count < times; count++) {
    await page.locator("#card-next").press("Enter");
    titles.push(await page.locator("#card-title").innerText());
  }
  return titles;
}

test("Next follows the list, and Close returns to it from further than Back reaches", async (t) => {
  const { page } = await gallery(t);
  const [first, ...others] = await listed(page);
  assert.deepEqual([first, others[0], others[29]], ["Saint Denis", "Müller", "Søren’s œuvre"]);
  await tap(page, "link", first);
  assert.deepEqual(await followNext(page, 59), others);
  assert.ok(await page.locator("#card-next").isHidden());
  assert.equal(await page.evaluate(() => history.length), 50);
  await page.evaluate(() => history.go(-20));
  await see(page, "#card-title", others[38]);
  await page.reload();
  await tap(page, "button", "Close");
  await onScreen(page, "list");
});

test("Close returns to the camera after any number of cards", async (t) => {
  const { page } = await gallery(t, { at: "", camera: "aimed" });
  await tap(page, "link", "Start the camera");
  for (const times of [2, 48, 49]) {
    await page.evaluate(() => (location.hash = "place=folder-1"));
    await followNext(page, times);
    await tap(page, "button", "Close");
    await onScreen(page, "camera");
    if (times > 2) continue;
    await page.goBack();
    await onScreen(page, "welcome"); // and not a card that was closed
    await page.goForward();
  }
});

test("the list and its search stay as they were, over a reload and an update", async (t) => {
  const { page, hosted } = await gallery(t, { site: "gallery", before: undefined });
  const search = page.getByRole("searchbox");
  const entry = page.getByRole("link", { name: "Painting 41" });
  const state = async () => [await search.inputValue(), Math.round((await entry.boundingBox()).y)];
  await readyOffline(page);
  await search.fill("story");
  await search.press("Enter");
  await scroll(page, "#list-body", 1400);
  const before = await state();
  await page.reload();
  assert.deepEqual(await state(), before);

  hosted.upload(work("whole-gallery")); // with two more entries above
  await resume(page);
  await see(page, "#found", "Found: 60");
  assert.deepEqual(await state(), before);
});

test("Back from Next, and a reload, find a card where it was left", async (t) => {
  const { page } = await gallery(t, { at: "#place=folder-1" });
  await page.locator("#card-next").scrollIntoViewIfNeeded();
  const end = await top(page, "#card-body");
  await page.locator("#card-next").tap();
  assert.deepEqual([end > 400, await top(page, "#card-body")], [true, 0]);
  await scroll(page, "#card-body", 300);
  await page.reload();
  await see(page, "#card-title", "Müller");
  assert.equal(await top(page, "#card-body"), 300);
  await page.goBack();
  await see(page, "#card-title", "Saint Denis");
  assert.equal(await top(page, "#card-body"), end);
  await page.locator("#card-next").tap();
  assert.equal(await top(page, "#card-body"), 0);
});

test("the search finds what is visible, however it is typed", async (t) => {
  const { page } = await gallery(t);
  const ways = {
    "Saint Denis": ["Saint-Denis", "denis saint", "«SAINT»"],
    "Søren’s œuvre": ["soren", "soeren", "Sören", "oeuvre", "soren's", "sorens", "œuvre"],
    Müller: ["mueller", "muller", "MÜLLER", "Mu\u0308ller"],
    "Café, Łódź": ["cafe,", "lodz", "ｃａｆｅ"],
    "Jean-Luc": ["jean luc", "jeanluc", "Jean–Luc"],
    "Groeger Straße": ["gröger", "strasse"],
    カメラ: ["かめら", "ｶﾒﾗ"],
    Århus: ["aarhus", "arhus"],
  };
  for (const [title, typings] of Object.entries(ways))
    for (const typed of typings) {
      await page.getByRole("searchbox").fill(typed);
      assert.deepEqual(await listed(page), [title], typed);
    }
  await page.getByRole("searchbox").fill("folder");
  assert.deepEqual(await listed(page), []);
});

test("a double tap is one action", async (t) => {
  const { page } = await gallery(t, { at: "" });
  await page.clock.install();
  await tap(page, "link", "Places");
  await page.locator(".shield").waitFor({ state: "detached" });
  await page.clock.pauseAt(Date.now() + 60_000); // the two taps are close, however busy the machine
  const tapTwice = async (selector, screen) => {
    const { x, y, width, height } = await page.locator(selector).first().boundingBox();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await onScreen(page, screen);
    await page.touchscreen.tap(x + width / 2 + 6, y + height / 2 - 6);
    await page.clock.runFor(1000);
    assert.equal(await page.locator("body").getAttribute("data-screen"), screen);
  };
  await tapTwice("#groups a", "card"); // over the card's picture
  assert.ok(await page.locator("#enlarged").isHidden());
  await tapTwice("#card-close", "list"); // over an entry

  // Both before the browser has gone back.
  await page.locator("#groups a").first().press("Enter");
  await page.locator("#card-close").evaluate((close) => [1, 2].forEach(() => close.click()));
  await onScreen(page, "list");
  await page.goBack();
  await onScreen(page, "welcome");
});
