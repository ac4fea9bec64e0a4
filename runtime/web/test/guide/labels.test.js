// What a museum puts on a card.
import assert from "node:assert/strict";
import { test } from "node:test";

import { aim, heard, inspect, inView, listed, onScreen, pick, see, tap, visit } from "./phone.js";

const BAKERY = "#place=Elm%20Bakery";
const ARTIST = "Zoë <i>Maker</i>";
const labelled = (t, options) => visit(t, { site: "labelled", ...options });

test("a card has its label, alt text, transcript, and text with italics and links", async (t) => {
  const { page } = await labelled(t);
  await see(page, "#welcome-text em", "synthetic");
  await tap(page, "link", "Places");
  await tap(page, "link", /Elm Bakery/);
  assert.deepEqual(await page.locator("#card-label p").allInnerTexts(), [
    ...[ARTIST, "c. 1890", "Oil on canvas", "48 × 64 cm", "Gift of the town", "T.1921.4"],
    "Provenance The mill's sale",
  ]);
  await page.getByRole("img", { name: "A front with many windows" }).waitFor();
  assert.equal(
    await page.locator("#card-text").innerText(),
    "After The Oven, boldly <i>raw</i>. Read on.",
  );
  assert.deepEqual(await page.locator("#card-text :is(em, strong)").allInnerTexts(), [
    "The Oven",
    "boldly",
  ]);
  assert.deepEqual(
    await page.locator("#card-text a").evaluate(({ href, target }) => [href, target]),
    ["https://example.org/hidden-address", "_blank"],
  );
  await inspect(page, "label");
  assert.ok(await page.locator("#transcript-text").isHidden());
  await page.getByText("Transcript").tap();
  await see(page, "#transcript-text strong", "a tone");
  await inspect(page, "transcript");
  await page.getByLabel("Language").selectOption("ar");
  await inspect(page, "label-arabic");
  await page.locator("#card-next").tap();
  assert.ok(
    (await page.locator("#card-label").isHidden()) &&
      (await page.locator("#transcript").isHidden()),
  );
});

test("the list shows and searches the artist, and leaves out a work off display", async (t) => {
  const { page } = await labelled(t, { at: "#list" });
  await see(page, "#groups li", /Elm Bakery\s*Zoë <i>Maker<\/i>\s*After The Oven, boldly/);
  assert.equal((await listed(page)).length, 5);
  await inspect(page, "list-labelled");
  const found = { "zoe maker": 1, 1921.4: 1, oven: 1, "hidden-address": 0, theatre: 0 };
  for (const [typed, count] of Object.entries(found)) {
    await page.getByRole("searchbox").fill(typed);
    assert.deepEqual(await listed(page), Array(count).fill("Elm Bakery"), typed);
  }
});

test("the code of a work off display says so, and the camera does not name it", async (t) => {
  const { page } = await labelled(t, { at: "#place=Mill%20Theatre", camera: "aimed" });
  await see(page, "#card", /not on display at the moment.*Mill Theatre.*On loan/s);
  assert.ok(await page.locator("#card-next").isHidden());
  await inspect(page, "off-display");
  await aim(page, "theatre.jpg");
  await tap(page, "link", "Camera");
  await pick(page, "theatre.jpg");
  await see(page, "#hint", "Nothing recognized");
  await tap(page, "button", "Start the camera");
  await see(page, "#hint", "not in the guide");
  await aim(page, "bakery.jpg");
  await inView(page, "Elm Bakery");
  await see(page, "#peek-text", ARTIST);
  await page.locator("#peek-link").tap();
  assert.ok(await page.locator("#off-display").isHidden());
});

test("a picture is enlarged and zoomed while the audio plays on, and Back closes it", async (t) => {
  const { page } = await labelled(t, { at: BAKERY, viewport: { width: 844, height: 390 } });
  const picture = page.getByRole("img", { name: "A front with many windows" });
  const small = await page.locator("#card-picture").boundingBox();
  await tap(page, "button", "Listen");
  const ways = [
    () => page.goBack(),
    () => tap(page, "button", "Close"),
    () => page.keyboard.press("Escape"),
  ];
  for (const close of ways) {
    await tap(page, "button", "Enlarge the picture");
    await page.waitForFunction(() => history.state.isLayer);
    const whole = await picture.boundingBox();
    assert.ok(whole.height > 1.5 * small.height && whole.y >= 0 && whole.y + whole.height <= 390);
    await close();
    await see(page, "#card-title", "Elm Bakery");
    await page.waitForFunction(() => !history.state.isLayer);
  }

  await page.setViewportSize({ width: 390, height: 844 });
  await picture.tap();
  await inspect(page, "enlarged");
  const { y, height } = await picture.boundingBox();
  await picture.tap({ position: { x: 300, y: height / 2 } });
  const zoomed = await picture.boundingBox();
  assert.deepEqual([zoomed.width, Math.round(zoomed.x), y > 0], [3 * 390, 195 - 3 * 300, true]);
  await inspect(page, "zoomed");
  await heard(page);
  await page.reload();
  await page.waitForFunction(() => !history.state.isLayer);
  await tap(page, "button", "Close");
  await onScreen(page, "list");
});
