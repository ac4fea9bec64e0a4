// The page in Chromium, at a phone's size. tests/web/test_browser.py makes the folder that WORK
// names: two sites, a video for the fake camera, and two photos.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

import { launch, serve } from "./browser.js";

const work = (name) => path.join(process.env.WORK, name);
const expected = JSON.parse(fs.readFileSync(work("expected.json")));
const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};
const browser = await launch(
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-video-capture=${work("camera.y4m")}`,
  "--host-resolver-rules=MAP plain.test 127.0.0.1",
);
after(() => browser.close());

/** Serves a copy of the site, and opens it. `before` can change either first. */
async function visit(t, { camera = true, before, using = browser } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "site-"));
  fs.cpSync(work("site"), folder, { recursive: true });
  const site = await serve(folder);
  const context = await using.newContext({ ...PHONE, permissions: camera ? ["camera"] : [] });
  const [page, requests, errors] = [await context.newPage(), [], []];
  context.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await context.close();
    site.stop();
    fs.rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });
  await page.goto((await before?.({ folder, page, site })) ?? site.url);
  return { folder, site, page, requests };
}

const says = (page, role, text) => page.getByRole(role).filter({ hasText: text }).waitFor();
const offline = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);
const shoot = (page, name) => page.screenshot({ path: work(`${name}.png`) });

async function pick(page, file) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Pick a photo" }).click();
  await (await chooser).setFiles(work(file));
}

test("the camera's places are named, a stranger is not, and nothing leaves the origin", async (t) => {
  const { page, site, requests } = await visit(t);
  await page.evaluate(() => {
    const status = document.querySelector("[role=status]");
    window.named = new Set();
    new MutationObserver(() => status.className && window.named.add(status.textContent)).observe(
      status,
      { childList: true },
    );
  });
  for (const title of expected.titles) await says(page, "status", title);
  assert.equal((await page.locator("#outline").getAttribute("points")).split(" ").length, 4);
  await shoot(page, "upright");
  await says(page, "status", "Nothing recognized");
  assert.equal(await page.locator("#last").innerText(), `Last seen: ${expected.titles.at(-1)}`);
  await shoot(page, "lowered");
  await says(page, "status", expected.titles[0]);
  assert.deepEqual(
    await page.evaluate(() => [...window.named].sort()),
    [...expected.titles].sort(),
  );

  await offline(page);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(site.url)),
    [],
  );
  assert.ok(site.sent > 1e6 && site.sent <= 5e6, `first load: ${site.sent} bytes`);
  site.stop();
  await page.reload();
  await says(page, "status", expected.titles[0]);
});

test("a refused camera leaves photos, whose text stays text in both orientations", async (t) => {
  const { page } = await visit(t, { camera: false });
  await says(page, "alert", /camera was refused/);
  await pick(page, "known.jpg");
  await says(page, "status", expected.titles[0]);
  for (const viewport of [
    { width: 320, height: 568 },
    { width: 844, height: 390 },
  ]) {
    await page.setViewportSize(viewport);
    for (const part of await page.locator("nav button:visible, #status").all()) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height);
    }
    await shoot(page, `photo-${viewport.width}`);
  }
  await page.getByRole("button", { name: "Places" }).click();
  assert.equal(await page.getByRole("listitem").count(), expected.places);
  assert.deepEqual(
    await page.locator("li a").evaluateAll((links) => links.map((link) => link.href)),
    expected.links,
  );
  assert.equal(await page.locator("body b, li img, #card img").count(), 0);
  await shoot(page, "places");
  await page.getByRole("button", { name: "Close" }).click();

  await pick(page, "stranger.jpg");
  await says(page, "status", "Nothing recognized");
  await pick(page, "expected.json");
  await says(page, "alert", "not a picture");
});

test("a new model replaces the kept one, but half of one does not", async (t) => {
  const { page, site, folder } = await visit(t, { camera: false });
  const places = async () => {
    await page.reload();
    await page.getByRole("button", { name: "Places" }).click();
    return page.getByRole("listitem").count();
  };
  await offline(page);
  const release = (await page.evaluate(() => caches.keys())).find((name) => name.includes("page"));
  const newer = fs.readFileSync(work("newer/model.places"));
  fs.writeFileSync(path.join(folder, "model.places"), newer.subarray(0, newer.length / 2));
  assert.equal(await places(), expected.places);
  fs.cpSync(work("newer"), folder, { recursive: true });
  assert.equal(await places(), 2);
  const replaced = await page.evaluate(async (old) => {
    await (await navigator.serviceWorker.ready).update();
    for (let wait = 0; wait < 300 && (await caches.has(old)); wait++)
      await new Promise((resolve) => setTimeout(resolve, 100));
    return !(await caches.has(old));
  }, release);
  assert.ok(replaced);
  site.stop();
  assert.equal(await places(), 2);
  assert.equal(await page.title(), "<Newer>");
});

test("each obstacle gets a plain message", async (t) => {
  const obstacles = {
    "The model is damaged": ({ folder }) =>
      fs.appendFileSync(path.join(folder, "model.places"), "x"),
    "could not be loaded": ({ folder }) => fs.rmSync(path.join(folder, "model.places")),
    "not on HTTPS": ({ site }) => site.url.replace("localhost", "plain.test"),
    "WebAssembly SIMD": ({ page }) =>
      page.addInitScript(() => (WebAssembly.validate = () => false)).then(() => null),
  };
  for (const [message, before] of Object.entries(obstacles))
    await says((await visit(t, { before })).page, "alert", message);
});

test("the chosen lens is remembered", async (t) => {
  const using = await launch(
    "--use-fake-device-for-media-stream=device-count=3",
    "--use-fake-ui-for-media-stream",
  );
  const { page } = await visit(t, { using });
  t.after(() => using.close());
  const lens = async (other) => {
    const live = (other) => {
      const track = document.querySelector("video").srcObject?.getVideoTracks()[0];
      return track?.readyState === "live" && track.label !== other && track.label;
    };
    return (await page.waitForFunction(live, other)).jsonValue();
  };
  const first = await lens();
  await page.getByRole("button", { name: "Switch lens" }).click();
  const second = await lens(first);
  await page.reload();
  assert.equal(await lens(), second);
});

test("the latency panel gives percentiles", async (t) => {
  const { page } = await visit(t);
  await page.getByRole("button", { name: "Latency" }).click();
  await page.getByRole("button", { name: "Run the benchmark" }).click();
  await page.getByRole("table").waitFor({ timeout: 200_000 });
  assert.match(
    await page.getByRole("table").innerText(),
    /p50\s+[\d.]+ ms\s+p90\s+[\d.]+ ms\s+p99\s+[\d.]+ ms\s+max/,
  );
  await shoot(page, "latency");
});
