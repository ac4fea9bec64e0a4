// The guide offline, and while its owner publishes.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import {
  afterUpdate,
  inView,
  listed,
  listHas,
  notSaved,
  pick,
  readyOffline,
  resume,
  see,
  tap,
  visit,
  work,
} from "./phone.js";

const BAKERY = "The <i>Old</i> Bakery";

test("after one visit all of it works offline, audio and seeking included", async (t) => {
  const { page, hosted } = await visit(t);
  await see(page, ".offline", "Ready offline");
  hosted.stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");

  await page.goto(`${hosted.url}index.html?from=poster#place=Mill%20Theatre`);
  await page.waitForFunction(() => document.querySelector("#card img")?.naturalWidth);
  for (const language of ["en", "de"]) {
    await page.locator("#language").selectOption(language);
    await page.locator("#seek:enabled").fill("50");
    await page.locator("#play").tap();
    await page.waitForFunction(() => document.querySelector("#audio").currentTime > 50.1);
    assert.ok(await page.locator("#audio").evaluate((audio) => audio.played.start(0) >= 49));
  }
  const ranges = await page.evaluate(async () => {
    const get = (Range) => fetch(document.querySelector("#audio").src, { headers: { Range } });
    const answers = await Promise.all(["bytes=4-7", "bytes=-2", "bytes=99999999-"].map(get));
    return Promise.all(answers.map(async (answer) => [answer.status, (await answer.blob()).size]));
  });
  assert.deepEqual(ranges, [[206, 4], [206, 2], [416, 0]]); // prettier-ignore
  await readyOffline(page);
  await page.goto(`${hosted.url}check.html`);
  await see(page, "#model", "with 6 places");
});

test("a half-uploaded site is never kept, and a whole one is picked up on resuming", async (t) => {
  const { page, hosted } = await visit(t, { at: "#list" });
  await readyOffline(page);
  const picture = fs
    .readdirSync(work("newer/media"))
    .find((name) => !fs.existsSync(hosted.file(`media/${name}`)));
  for (const missing of ["index.html", `media/${picture}`]) {
    hosted.upload(work("newer"));
    fs.rmSync(hosted.file(missing));
    await afterUpdate(page, hosted);
    await page.reload();
    await see(page, "#groups", BAKERY);
  }

  await tap(page, "link", /Mill Theatre/);
  await page.locator("#card-body").evaluate((body) => (body.scrollTop = 300));
  hosted.upload(work("newer"));
  // Some hosts add a script of their own to every page.
  fs.appendFileSync(hosted.file("index.html"), "<!-- served by a host -->");
  await afterUpdate(page, hosted);
  assert.equal(await page.title(), "Mill Theatre · Town <i>&</i> Co", "reading was interrupted");
  await tap(page, "button", "Close");
  await see(page, "#groups", "The New Bakery");

  hosted.upload(work("site")); // older, by every file's date
  await resume(page);
  await see(page, "#groups", BAKERY);
});

test("model.places can be replaced by itself, by an older file too, but not by half", async (t) => {
  const { page, hosted } = await visit(t, { site: "plain", at: "#list" });
  await readyOffline(page);
  await afterUpdate(page, hosted);
  assert.equal(hosted.log.filter((line) => line === "GET model.places").length, 1);
  const other = fs.readFileSync(work("other.places"));
  fs.writeFileSync(hosted.file("model.places"), other.subarray(0, other.length / 2));
  await afterUpdate(page, hosted);
  assert.equal((await listed(page)).length, 6);
  await tap(page, "link", "Camera");
  await pick(page, "theatre.jpg");
  await inView(page, "Mill Theatre");
  await tap(page, "link", "Places");

  fs.writeFileSync(hosted.file("model.places"), other);
  fs.utimesSync(hosted.file("model.places"), 1e9, 1e9);
  await resume(page);
  await listHas(page, 2);
  await afterUpdate(page, hosted);
  hosted.stop();
  await page.reload();
  await listHas(page, 2);
});

test("a model in parts is put together, and a failed download is tried again", async (t) => {
  const before = ({ hosted }) => fs.rmSync(hosted.file("check.js"));
  const { page, hosted } = await visit(t, { site: "parts", at: "#camera", before });
  await notSaved(page);
  hosted.upload(work("parts"));
  await pick(page, "theatre.jpg");
  await inView(page, "Mill Theatre");
  await readyOffline(page);
  assert.ok(hosted.log.filter((line) => line.endsWith(".part")).length > 1);
});
