// The guide through a camera.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { launch } from "../browser.js";
import {
  aim,
  inspect,
  inView,
  onScreen,
  pick,
  readyOffline,
  resume,
  see,
  stopClock,
  tap,
  visit,
  withoutModel,
} from "./phone.js";
import { probed } from "./probe.js";

const BAKERY = "The <i>Old</i> Bakery";
const cardTop = (page) => page.locator("#card-body").evaluate((body) => body.scrollTop);

async function start(t, picture, options) {
  const visited = await visit(t, { camera: "aimed", ...options });
  await aim(visited.page, picture);
  await tap(visited.page, "link", "Start the camera");
  return visited;
}

test("the camera waits for the visitor, and the first name waits for no media", async (t) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const workers = [];
  const { page, hosted } = await visit(t, {
    camera: "file",
    before({ hosted, page }) {
      hosted.before = (name) => /\.(jpg|wav|mp3|m4a)$/.test(name) && held;
      page.on("worker", (worker) => workers.push(worker));
    },
  });
  await see(page, "#welcome", /tells you what it is\.\s+No picture leaves your phone/);
  assert.equal(await page.locator("#video").evaluate((video) => video.srcObject), null);
  await tap(page, "link", "Start the camera");
  await inView(page, BAKERY);
  await see(page, ".offline", /Saving for offline use \d+%/);
  release();
  await readyOffline(page);
  assert.equal(workers.length, 1);
  assert.equal(hosted.log.filter((line) => line === "GET model.places").length, 1);
  await inspect(page, "camera");
  hosted.stop();
  await page.reload();
  await inView(page, BAKERY);
});

test("a card is read and heard in peace, and the next opens from its top", async (t) => {
  const { page } = await start(t, "bakery.jpg");
  await inView(page, BAKERY);
  await page.evaluate(() => addEventListener("play", ({ target }) => (target.loop = true), true));
  await tap(page, "button", "Listen");
  await see(page, "#card-title", BAKERY);
  await page.waitForFunction(() => document.querySelector("#audio").currentTime > 0);
  await page.locator("#card-body").evaluate((body) => (body.scrollTop = 400));
  await aim(page, "theatre.jpg");
  await see(page, "#offer", "Mill Theatre");
  assert.equal(await page.locator("#card-title").innerText(), BAKERY);
  assert.equal(await cardTop(page), 400);
  assert.ok(await page.getByRole("button", { name: "Pause" }).isVisible());
  await inspect(page, "reading");

  await page.locator("#offer").tap();
  await see(page, "#card-title", "Mill Theatre");
  assert.equal(await cardTop(page), 0);
  assert.ok(
    await page.locator("#card-body").evaluate((b) => b.scrollHeight > b.clientHeight + 400),
  );
  await tap(page, "button", "Close");
  await inView(page, "Mill Theatre");
  await page.setViewportSize({ width: 844, height: 390 });
  await inspect(page, "camera-landscape");
  await aim(page, "stranger.jpg");
  await see(page, "#peek", /Last seen\s+Mill Theatre/);
  await see(page, "#hint", "Point the camera");
  assert.equal(await page.locator("#surround").getAttribute("d"), "");
});

test("only what is on the screen is named", async (t) => {
  const { page } = await start(t, "edge.jpg", { before: probed });
  const named = async () => {
    await page.evaluate(() => (window.looks = []));
    await page.waitForFunction(() => window.looks.length >= 5);
    return page.evaluate(() => window.looks.slice(1));
  };
  const { width, height } = await page.locator("#stage").boundingBox();
  for (const look of await named()) {
    assert.equal(look.place, null);
    assert.ok(Math.abs(look.width / look.height - width / height) < 0.01);
  }
  await page.setViewportSize({ width: 700, height: 701 });
  await inView(page, BAKERY);
});

test("it rests on a still picture and when hidden, and starts the camera again", async (t) => {
  const { page } = await start(t, "bakery.jpg", { before: probed });
  await inView(page, BAKERY);
  // Counted in the ticks of a timer, which a busy machine slows as much as the loop.
  await page.evaluate(() => setInterval(() => (window.looks.at(-1).ticks ??= []).push(0), 50));
  await page.waitForFunction(() => window.looks.at(-1).ticks?.length > 20);
  await inView(page, BAKERY);

  const states = () => page.evaluate(() => window.streams.map((s) => s.getTracks()[0].readyState));
  await page.evaluate(() => window.setHidden(true));
  assert.deepEqual(await states(), ["ended"]);
  await aim(page, "theatre.jpg");
  await page.evaluate(() => window.setHidden(false));
  await inView(page, "Mill Theatre");
  assert.deepEqual(await states(), ["ended", "live"]);
  await tap(page, "link", "Places");
  await see(page, "h1", "Places");
  assert.deepEqual(await states(), ["ended", "ended"]);
});

test("it does not rest while a name waits to be confirmed", async (t) => {
  const { page } = await start(t, "stranger.jpg", { before: probed });
  await page.waitForFunction(() => window.looks.length);
  await stopClock(page); // a rest would now never end
  await page.evaluate(() => ([window.looks, window.extra] = [[], { place: "Mill Theatre" }]));
  await resume(page);
  await page.waitForFunction(() => window.looks.length > 12);
  assert.ok(await page.locator("#peek-link").isHidden());
});

test("spots are tapped on the picture, and no outline leaves stray lines", async (t) => {
  const { page } = await start(t, "bakery.jpg", { before: probed, colorScheme: "dark" });
  await inView(page, BAKERY);
  const { width, height } = await page.evaluate(() => window.looks.at(-1));
  const drawn = async (outline, line, dimmed) => {
    const spots = [
      { index: 1, title: "Stale", text: "Stale", x: width / 4, y: height / 2 },
      { index: 0, title: "Outside", text: "", x: -5, y: 5 },
    ];
    await page.evaluate((extra) => (window.extra = extra), { spots, outline });
    await page.evaluate(() => [true, false].forEach(window.setHidden));
    await page.locator(".spot").waitFor();
    const has = async (id, name) => Boolean(await page.locator(id).getAttribute(name));
    assert.deepEqual(
      [await has("#outline", "points"), await has("#surround", "d")],
      [line, dimmed],
    );
  };
  const box = (right) => [[20, 90], [right, 90], [right, 380], [20, 380]]; // prettier-ignore
  await drawn(box(5000), false, true);
  await drawn(
    [0, 2, 1, 3].map((corner) => box(200)[corner]),
    false,
    false,
  );
  await drawn(box(width - 20), true, true);

  const stage = await page.locator("#stage").boundingBox();
  await page.touchscreen.tap(stage.x + stage.width / 4, stage.y + stage.height / 2);
  await see(page, "#spot", /The <i>door<\/i>\s+Oak/);
  await inspect(page, "spot-dark");
  await page.locator("#language").selectOption("de");
  await tap(page, "button", "2 Die Tür");
  await page.evaluate(() => (window.extra = {}));
  await aim(page, "stranger.jpg");
  await page.locator(".spot").waitFor({ state: "detached" });
  await see(page, "#spot", "Die Tür");
  await tap(page, "button", "Schließen");
  assert.ok(await page.locator("#spot").isHidden());
});

/** Opens the camera on the bakery, with its two spots this many pixels of the screen apart. */
async function withSpots(t, apart, options) {
  const { page } = await start(t, "bakery.jpg", { before: probed, ...options });
  await inView(page, BAKERY);
  const stage = await page.locator("#stage").boundingBox();
  const { width, height } = await page.evaluate(() => window.looks.at(-1));
  const spots = [0, 1].map((index) => {
    const x = width / 2 + (index * apart * width) / stage.width;
    return { index, title: "", text: "", x, y: height / 8 };
  });
  await page.evaluate((spots) => (window.extra = { spots }), spots);
  await resume(page);
  await page.waitForFunction(
    () => parseFloat(document.querySelector(".spot:nth-child(2)")?.style.top) < 20,
  );
  return { page, x: stage.x + stage.width / 2, y: stage.y + stage.height / 8 };
}

test("spots that lie close together, or on one point, can each be tapped", async (t) => {
  for (const apart of [20, 0]) {
    const { page, x, y } = await withSpots(t, apart);
    for (const [index, title] of ["The window", "The <i>door</i>"].entries()) {
      if (apart) await page.touchscreen.tap(x + index * apart, y);
      else await page.locator(".spot").nth(index).tap();
      await see(page, "#spot-title", title);
    }
    await inspect(page, `spots-${apart}-apart`);
    await page.goBack();
    await page.locator("#spot").waitFor({ state: "hidden" });
    await inView(page, BAKERY);
    await page.goBack();
    await onScreen(page, "welcome");
  }
});

test("a note names its work, and hides no offer, which stays when the phone is lowered", async (t) => {
  const { page } = await withSpots(t, 100, { viewport: { width: 360, height: 640 } });
  await page.locator("#peek-link").tap();
  await page.locator(".spot").nth(1).tap();
  await aim(page, "theatre.jpg");
  await see(page, "#offer", /In view\s*Mill Theatre/);
  await see(page, "#spot", /The <i>Old<\/i> Bakery\s+The <i>door/);
  const [offer, note] = await Promise.all(
    ["#offer", "#spot"].map((id) => page.locator(id).boundingBox()),
  );
  assert.ok(offer.y + offer.height <= note.y);
  assert.ok(await page.locator("#spot-body").evaluate((b) => b.scrollHeight === b.clientHeight));
  await inspect(page, "note-and-offer");

  await aim(page, "stranger.jpg");
  await see(page, "#offer", /Last seen\s*Mill Theatre/);
  await page.locator("#offer").tap();
  await see(page, "#card-title", "Mill Theatre");
  assert.ok((await page.locator("#spot").isHidden()) && (await page.locator("#offer").isHidden()));
  await page.locator("#card-next").tap();
  await see(page, "#card-title", BAKERY);
  assert.ok(await page.locator("#offer").isHidden(), "a work that was opened is offered again");
  await tap(page, "button", "Close");
  await onScreen(page, "camera");
});

test("something unknown is said not to be in the guide, after a while", async (t) => {
  const { page } = await start(t, "stranger.jpg");
  await see(page, "#hint", "Point the camera");
  await see(page, "#hint", "not in the guide");
  await inspect(page, "not-in-guide");
  await aim(page, "bakery.jpg");
  await inView(page, BAKERY);
  assert.equal(await page.locator("#hint").innerText(), "");
});

test("a camera that failed is tried on each return, but one that was refused is not", async (t) => {
  const { page } = await start(t, "bakery.jpg");
  const returnWith = async (fault) => {
    await page.evaluate((fault) => (window.cameraFault = fault), fault);
    await resume(page);
  };
  await inView(page, BAKERY);
  await returnWith("NotReadableError");
  await see(page, "#problem", "The camera is not running");
  await returnWith("NotFoundError");
  await see(page, "#problem", "No camera was found");
  await returnWith(undefined);
  await inView(page, BAKERY);
  await returnWith("NotAllowedError");
  await see(page, "#problem", "The camera was refused");
  await returnWith(undefined);
  assert.equal(await page.evaluate(() => window.streams.length), 2);
});

test("the camera starts inside a tap, and after a long pause it waits for one", async (t) => {
  const { page } = await start(t, "bakery.jpg");
  const starts = () => page.evaluate(() => [window.streams.length, window.startedBy]);
  const twoMinutesPass = () =>
    page.evaluate(() => {
      const { now } = Date;
      Date.now = () => now() + 120_000;
    });
  await inView(page, BAKERY);
  assert.deepEqual(await starts(), [1, "click"]);
  await twoMinutesPass();
  await resume(page); // a long look, and a short pause
  assert.deepEqual(await starts(), [2, "visibilitychange"]);

  await page.locator("#peek-link").tap();
  await page.evaluate(() => window.setHidden(true));
  await twoMinutesPass();
  await page.evaluate(() => window.setHidden(false));
  await see(page, "#problem", "The camera is paused");
  await inspect(page, "paused");
  await tap(page, "button", "Start the camera");
  assert.deepEqual(await starts(), [3, "click"]);
  await tap(page, "button", "Close");
  await inView(page, BAKERY);

  await tap(page, "link", "Places");
  await twoMinutesPass();
  await page.goBack();
  await see(page, "#notice", "Start the camera");
  await tap(page, "link", "Places");
  await tap(page, "link", "Camera");
  assert.deepEqual(await starts(), [4, "click"]);
});

test("the button that starts the camera is whole, sideways and under a long welcome", async (t) => {
  const { page } = await visit(t, { site: "gallery", locale: "de", before: withoutModel });
  for (const [width, height] of [
    [844, 340],
    [568, 260],
    [320, 568],
  ]) {
    await page.setViewportSize({ width, height });
    for (const [screen, button] of [
      ["welcome", "#start"],
      ["camera", "#notice-start"],
    ]) {
      await page.evaluate((screen) => (location.hash = screen), screen);
      await onScreen(page, screen);
      const shown = await page
        .locator(button)
        .evaluate(
          (button) =>
            new Promise((done) =>
              new IntersectionObserver(([seen]) => done(seen.intersectionRatio)).observe(button),
            ),
        );
      await inspect(page, `${screen}-${width}x${height}`);
      assert.ok(shown > 0.999, `${shown} of ${button} at ${width} × ${height}`);
    }
  }
});

test("a refused camera leaves photos, and no photo leaves a stale name", async (t) => {
  const { page } = await visit(t, { at: "#camera", viewport: { width: 320, height: 568 } });
  await see(page, "#notice", "No picture leaves your phone");
  await tap(page, "button", "Start the camera");
  await see(page, "[role=alert]", "The camera was refused");
  await inspect(page, "refused");
  await pick(page, "bakery.jpg");
  await inView(page, BAKERY);
  await inspect(page, "photo");
  await pick(page, "stranger.jpg");
  await see(page, "#hint", "Nothing recognized in this photo");
  assert.ok(await page.locator("#peek-link").isHidden());
  for (const file of ["cut.jpg", "site/release.json"]) {
    await pick(page, "theatre.jpg");
    await inView(page, "Mill Theatre");
    await pick(page, file);
    await see(page, "[role=alert]", "That photo cannot be read");
    assert.doesNotMatch(await page.locator("#viewer").innerText(), /Looking|Theatre/);
  }
});

test("each obstacle gets a plain message, and leaves the list working", async (t) => {
  const obstacles = [
    ["could not be loaded", ({ hosted }) => fs.appendFileSync(hosted.file("model.places"), "x")],
    ["needs an https", ({ hosted }) => hosted.url.replace("localhost", "plain.test")],
    ["needs an https", ({ hosted }) => `file://${hosted.file("index.html")}`],
    [
      "too old",
      ({ page }) => page.addInitScript("WebAssembly.validate = () => false").then(() => ""),
    ],
  ];
  for (const [message, before] of obstacles) {
    const { page } = await visit(t, { before, camera: "file" });
    await tap(page, "link", "Start the camera");
    await see(page, "[role=alert]", message);
    await tap(page, "link", "Places");
    await see(page, "#groups", BAKERY);
  }
});

test("the chosen lens is remembered", async (t) => {
  const using = await launch(
    "--use-fake-device-for-media-stream=device-count=3",
    "--use-fake-ui-for-media-stream",
  );
  const { page } = await visit(t, { using, camera: "file" });
  t.after(() => using.close());
  const lens = async (other) => {
    const live = (other) => {
      const track = document.querySelector("video").srcObject?.getVideoTracks()[0];
      return track?.readyState === "live" && track.label !== other && track.label;
    };
    return (await page.waitForFunction(live, other)).jsonValue();
  };
  await tap(page, "link", "Start the camera");
  const first = await lens();
  await tap(page, "button", "Switch lens");
  const second = await lens(first);
  await page.reload();
  assert.equal(await lens(), second);
});
