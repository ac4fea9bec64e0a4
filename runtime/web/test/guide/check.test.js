// The owner's pages. tests/web/test_check_page.py makes the folder that WORK names.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { aim, inspect, pick, see, stopClock, tap, visit, work } from "./phone.js";

async function walk(t, picture, options = {}) {
  const { page } = await visit(t, { at: "check.html", camera: "aimed", ...options });
  await aim(page, picture);
  await tap(page, "button", "Start the camera");
  return page;
}

async function startTest(page, place) {
  await page.getByLabel("The place in front of you").selectOption(place);
  await tap(page, "button", "Test it");
}

async function runTest(page, place, outcome) {
  await startTest(page, place);
  await see(page, "#outcome", outcome);
}

/** Stands between the page and its worker. While `late()` says so, a frame has no time at all. */
function slowPhone() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.name === "watch" && window.late?.()) message.values[1].budgetMs = 0;
    return postMessage.call(this, message, ...rest);
  };
}

test("the check page says what to photograph again, and keeps no stale figures", async (t) => {
  const page = await walk(t, "bakery.jpg");
  await see(page, "#findings li", /Bakery\s*Seen\s*Named in passing, \d+% sure/);
  await page.waitForTimeout(1000); // by now its frames are tracked
  await see(page, "#now", /^\s*The <i>Old<\/i> Bakery\s*\d+% sure\s*$/);
  await see(page, "#summary", "0 good, 0 to photograph again, 1 seen, 5 not checked");
  await inspect(page, "check");
  await runTest(page, "Elm Bakery", /Bakery: Good\.\s+Named in \d+ of \d+ frames, \d+% sure/);
  await tap(page, "button", "Time 64 frames");
  await see(page, "table", /p50[\d.]+ msp90[\d.]+ msp99[\d.]+ msmax.*Frames named[1-9]\d? of 64/);
  await inspect(page, "latency");

  await runTest(page, "Mill Theatre", "Mill Theatre: Photograph again. Named as The <i>Old");
  await pick(page, "stranger.jpg");
  await see(page, "#now", "Nothing named");
  assert.equal(await page.getByRole("table").count(), 0);
  await runTest(page, "North Hotel", /Photograph again.*Add a photo from where you stand/);
  await see(page, "#summary", "2 to photograph again");
  await inspect(page, "outcome");
  await page.locator("#findings").evaluate((list) => list.scrollIntoView());
  await inspect(page, "findings");

  await page.reload();
  await see(page, "#summary", "1 good, 2 to photograph again, 0 seen, 3 not checked");
  const download = page.waitForEvent("download");
  await tap(page, "button", "Save as CSV");
  assert.match(fs.readFileSync(await (await download).path(), "utf8"), /"Elm Bakery","Good"/);
});

test("frames that run out of time are misses", async (t) => {
  const before = async ({ page }) => void (await page.addInitScript(slowPhone));
  const page = await walk(t, "bakery.jpg", { before });
  await see(page, "#now", /Bakery\s*\d+% sure/);
  await page.evaluate(() => (window.late = () => true));
  await runTest(page, "Elm Bakery", /Photograph again.*ran out of time.*Named in 0 of [1-9]/);
  await inspect(page, "out-of-time");
  // Enough frames in a row are on time to earn the name, and then none is.
  await startTest(page, "Elm Bakery");
  await page.evaluate(() => {
    let frames = 0;
    window.late = () => frames++ >= 7;
  });
  await see(page, "#outcome", /Photograph again.*ran out of time.*Named in [1-9]\d* of/);
});

test("a test that is cancelled or hidden gives no verdict, and the last one stays", async (t) => {
  const page = await walk(t, "bakery.jpg");
  await see(page, "#summary", "1 seen");
  await runTest(page, "Mill Theatre", "Photograph again");
  await stopClock(page); // no test finishes now, however slow the machine
  await startTest(page, "Mill Theatre");
  await tap(page, "button", "Cancel");
  await see(page, "#outcome", "cancelled");
  await startTest(page, "Elm Bakery");
  await page.waitForTimeout(700); // the page stores its findings twice a second
  await page.evaluate(() => window.setHidden(true));
  await see(page, "#outcome", "no verdict");
  await page.reload();
  await see(page, "#summary", "0 good, 1 to photograph again, 1 seen");
});

test("two tabs keep each other's findings", async (t) => {
  const { page, hosted } = await visit(t, { at: "check.html" });
  const other = await page.context().newPage();
  await other.goto(`${hosted.url}check.html`);
  for (const tab of [page, other]) await see(tab, "#model", "7 places");
  for (const [tab, photo, place] of [
    [page, "bakery.jpg", "Elm Bakery"],
    [other, "theatre.jpg", "Mill Theatre"],
    [page, "stranger.jpg", "North Hotel"],
  ]) {
    await tab.bringToFront();
    await pick(tab, photo);
    await see(tab, "#now", /sure|Nothing named/);
    await runTest(tab, place, /Named in [01] of 1/);
  }
  await other.bringToFront();
  await see(other, "#summary", "2 good, 1 to photograph again");
  await other.reload();
  await see(other, "#summary", "2 good, 1 to photograph again");
});

for (const [width, height] of [
  [390, 844],
  [844, 340],
]) {
  test(`with 91 places, Test and Save stay where they are at ${width} × ${height}`, async (t) => {
    const more = `
      GUIDE.places[0].title.en = "A very long title, as a catalogue may well have it. ".repeat(3);
      for (let n = 0; n < 85; n++) GUIDE.places.push({ name: "Exhibit " + n });`;
    const before = ({ hosted }) => fs.appendFileSync(hosted.file("content.js"), more);
    const options = { before, viewport: { width, height }, serviceWorkers: "block" };
    const page = await walk(t, "stranger.jpg", options);
    await see(page, "#summary", "91 not checked");
    const boxes = () => Promise.all(["#try", "#save"].map((id) => page.locator(id).boundingBox()));
    const first = await boxes();
    for (const box of first) assert.ok(box.y >= 0 && box.y + box.height <= height);
    await aim(page, "bakery.jpg");
    await see(page, "#now", /A very long title.*% sure/s);
    assert.deepEqual(await boxes(), first);
    await runTest(page, "Mill Theatre", "Named as A very long title");
    await page.locator("#findings li").last().scrollIntoViewIfNeeded();
    assert.deepEqual(await boxes(), first);
    await inspect(page, `many-${width}`);
  });
}

test("namesakes are told apart, and a work off display is left out", async (t) => {
  const { page, hosted } = await visit(t, { at: "check.html" });
  await see(page, "#findings li", "Untitled (A. Drawn, 1902)");
  const options = await page.locator("option").allInnerTexts();
  assert.deepEqual(options.slice(1, 3), ["Untitled (A. Drawn, 1902)", "Untitled (B. Drawn, 1902)"]);
  assert.ok(!options.includes("River Station"));
  await page.setViewportSize({ width: 800, height: 1100 });
  await page.goto(`${hosted.url}qr.html`);
  const captions = await page.locator("figcaption").allInnerTexts();
  assert.deepEqual(captions.slice(2, 4), ["Untitled\nA. Drawn, 1902", "Untitled\nB. Drawn, 1902"]);
  await page.screenshot({ path: work("screens/namesakes.png") });
});

test("converted audio plays, and a formula's link leads to its address", async (t) => {
  const { page } = await visit(t, { at: "#place=Elm%20Bakery" });
  await see(page, "a[href='https://example.org/2']", "example.org");
  const seconds = await page.evaluate(async () => {
    const files = window.GUIDE.places.flatMap(({ audio }) => audio?.en ?? []);
    const played = (file) =>
      new Promise((resolve) => {
        const audio = Object.assign(new Audio(file), { muted: true });
        audio.onended = audio.onerror = () => resolve(Math.round(audio.currentTime));
        audio.play().catch(() => resolve(0));
      });
    return Promise.all(files.map(played));
  });
  assert.deepEqual(seconds, [1, 1, 1, 1]);
});

test("the owner's page shows each place with its picture and its verdict", async (t) => {
  const { page } = await visit(t, { at: "owner.html" });
  await see(page, ".weak article", /Wall.*Too little detail.*Photograph it again/);
  await see(page, ".good article", /The <i>Old<\/i> Bakery.*No weakness found/);
  await see(page, ".off article", "River Station");
  const widths = await page.locator("img").evaluateAll((all) => all.map((i) => i.naturalWidth));
  assert.deepEqual(widths, Array(7).fill(240));
  await inspect(page, "owner");
});
