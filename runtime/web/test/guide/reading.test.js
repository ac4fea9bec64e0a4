// The guide without a camera.
import assert from "node:assert/strict";
import { test } from "node:test";

import { inspect, listed, see, tap, visit, withoutModel } from "./phone.js";

const BAKERY = "The <i>Old</i> Bakery";

test("the list has groups, pictures and a search, each entry opens, and Back works", async (t) => {
  const { page } = await visit(t, { before: withoutModel, viewport: { width: 375, height: 600 } });
  await inspect(page, "welcome");
  assert.equal(await page.title(), "Town <i>&</i> Co");
  assert.equal(await page.locator("a[href*=check], a[href*=qr]").count(), 0);
  const style = (name) => page.locator("#start").evaluate((a, n) => getComputedStyle(a)[n], name);
  assert.equal(await style("backgroundColor"), "rgb(154, 59, 38)");
  assert.equal(await style("letterSpacing"), "1px");

  await tap(page, "link", "Browse without the camera");
  await see(page, "#groups", BAKERY);
  const titles = [
    "Mill Theatre",
    BAKERY,
    "Café & 100% #1+",
    "North Hotel",
    "Old Museum",
    "River Station",
  ];
  assert.deepEqual(await listed(page), titles);
  assert.deepEqual(await page.locator("#groups h2").allInnerTexts(), [
    "Square",
    "<i>Quay</i>",
    "Other places",
  ]);
  await page.waitForFunction(() => document.querySelector("#groups img").naturalWidth === 192);
  await inspect(page, "list");
  for (const title of titles) {
    await page.getByRole("link", { name: title }).tap();
    await see(page, "#card-title", title);
    await page.goBack();
    await see(page, "#groups :focus", title);
  }
  assert.ok(await page.locator("#list-body").evaluate((body) => body.scrollTop > 0));

  const search = page.getByRole("searchbox", { name: "Search" });
  for (const [typed, found] of [
    ["CAFE", [titles[2]]],
    ["oak old", [BAKERY]],
    ["mühlen", [titles[0]]],
    ["zzz", []],
  ]) {
    await search.fill(typed);
    assert.deepEqual(await listed(page), found);
  }
  await see(page, "#found", "Nothing matches");
  await page.goBack();
  await see(page, "#welcome", "Welcome <i>in</i>");
  assert.deepEqual(await page.evaluate(() => window.streams), []);
});

test("a place's address opens its card on a first visit, with its text as text", async (t) => {
  const { page, hosted } = await visit(t, { at: "#place=Elm%20Bakery", before: withoutModel });
  await see(page, "#card-title", BAKERY);
  const paragraphs = await page.locator("#card-text p").allInnerTexts();
  assert.deepEqual(paragraphs.slice(0, 2), ["Bread & <img src=x onerror=alert(1)>", "Two\nlines"]);
  assert.equal(
    await page.locator("#card-link a").getAttribute("href"),
    "https://example.org/bakery",
  );
  await page.waitForFunction(() => document.querySelector("#card img").naturalWidth === 640);
  await inspect(page, "card");
  await page.locator("#card-next").scrollIntoViewIfNeeded();
  await inspect(page, "card-end");
  await page.locator("#card-next").tap();
  await see(page, "#card-link", "javascript:alert(1)");
  assert.equal(await page.locator("#card-link a").count(), 0);
  await tap(page, "button", "Close");
  await see(page, "h1", "Places");
  await page.goto(`${hosted.url}#place=100%`);
  await see(page, "[role=alert]", "That place is not in this guide");
});

test("the phone's language is chosen, and another is remembered", async (t) => {
  const { page } = await visit(t, {
    at: "#place=Mill%20Theatre",
    locale: "de-AT",
    before: withoutModel,
  });
  await see(page, "#card-title[lang=de]", "Mühlentheater");
  await see(page, "#card-text p[lang=en]", "A long story");
  assert.match(await page.locator("#audio").getAttribute("src"), /\.m4a$/);
  await page.getByLabel("Sprache").selectOption("en");
  assert.match(await page.locator("#audio").getAttribute("src"), /\.mp3$/);
  await page.reload();
  await see(page, "#card-title[lang=en]", "Mill Theatre");
  await page.getByLabel("Language").selectOption("de");
  await tap(page, "link", "Start");
  await see(page, "#start", "<i>Los</i>");

  const other = await visit(t, { site: "plain", before: withoutModel });
  const wanted = '{ value: ["sv", "ja-JP@posix", "en"] }';
  await other.page.addInitScript(`Object.defineProperty(navigator, "languages", ${wanted})`);
  await other.page.reload();
  await see(other.page, "#start", "カメラを起動");
});

const LOOKS = {
  "arabic-dark": { locale: "ar-EG", colorScheme: "dark" },
  "large-text": { locale: "de", viewport: { width: 320, height: 568 } },
};
for (const [look, device] of Object.entries(LOOKS)) {
  test(`every screen holds up in ${look}`, async (t) => {
    const { page } = await visit(t, { ...device, before: withoutModel });
    if (look === "large-text") await page.addStyleTag({ content: "html { font-size: 200% }" });
    else assert.equal(await page.locator("html").getAttribute("dir"), "rtl");
    for (const [screen, hash] of Object.entries({
      camera: "camera",
      list: "list",
      card: "place=Mill Theatre",
      welcome: "",
    })) {
      await page.evaluate((hash) => (location.hash = hash), hash);
      await page.locator(`body[data-screen=${screen}]`).waitFor();
      await inspect(page, `${screen}-${look}`);
    }
  });
}

test("the sheet of QR codes", async (t) => {
  const { page } = await visit(t, { at: "qr.html", viewport: { width: 760, height: 1100 } });
  await see(page, "figure", BAKERY);
  await inspect(page, "qr");
  await page.emulateMedia({ media: "print" });
  for (const [number, code] of (await page.locator("figure a").all()).entries())
    await code.screenshot({ path: `${process.env.WORK}/codes/${number}.png` });
});
