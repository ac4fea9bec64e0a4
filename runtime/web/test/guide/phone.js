// A phone for the guide's tests. tests/web/test_guide.py makes the folder that WORK names.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";

import { launch, PATIENCE_MS } from "../browser.js";
import { host } from "./host.js";

export const work = (name) => path.join(process.env.WORK, name);
const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

const browser = await launch(
  "--use-fake-device-for-media-stream",
  `--use-file-for-fake-video-capture=${work("camera.y4m")}`,
  "--host-resolver-rules=MAP plain.test 127.0.0.1",
);
after(() => browser.close());

/**
 * Hosts a copy of a site and opens it. `before` can change either first, and return the address.
 * `camera` is "file" for Chromium's fake device, "aimed" for one that `aim` points, or "refused".
 * Every visit must end with no script error and no request to another origin.
 */
export async function visit(t, options = {}) {
  const {
    site = "site",
    at = "",
    camera = "refused",
    before,
    using = browser,
    ...device
  } = options;
  const hosted = await host(work(site));
  const permissions = camera === "file" ? ["camera"] : [];
  const context = await using.newContext({ ...PHONE, locale: "en-GB", permissions, ...device });
  context.setDefaultTimeout(PATIENCE_MS);
  const [page, requests, errors] = [await context.newPage(), [], []];
  context.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  page.on(
    "console",
    (line) => /Content.Security.Policy/.test(line.text()) && errors.push(line.text()),
  );
  await page.addInitScript(prepare, camera === "aimed");
  let address = hosted.url + at;
  t.after(async () => {
    await context.close();
    hosted.stop();
    hosted.remove();
    const home = address.replace(/[^/]*$/, "");
    assert.deepEqual(
      [...errors, ...requests.filter((url) => !url.startsWith(home) && !url.startsWith("blob:"))],
      [],
    );
  });
  address = (await before?.({ hosted, page })) || address;
  await page.goto(address);
  return { hosted, page };
}

/** Runs in the page, before its own scripts. */
function prepare(aimed) {
  let hidden = false;
  Object.defineProperty(document, "hidden", { get: () => hidden });
  window.setHidden = (now) => {
    hidden = now;
    document.dispatchEvent(new Event("visibilitychange"));
  };
  window.streams = [];
  if (!aimed) return;
  const sensor = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const context = sensor.getContext("2d");
  setInterval(() => context.drawImage(window.scene ?? sensor, 0, 0), 100);
  navigator.mediaDevices.getUserMedia = async () => {
    if (window.cameraFault) throw new DOMException("", window.cameraFault);
    window.startedBy = window.event?.type;
    window.streams.push(sensor.captureStream());
    return window.streams.at(-1);
  };
}

export function aim(page, picture) {
  const encoded = fs.readFileSync(work(picture)).toString("base64");
  return page.evaluate(async (encoded) => {
    const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
    window.scene = await createImageBitmap(new Blob([bytes]));
  }, encoded);
}

export const see = (page, selector, text) =>
  page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
export const tap = (page, role, name) =>
  page
    .getByRole(role, { name, exact: typeof name === "string" })
    .first()
    .tap();
export const inView = (page, title) => see(page, "#peek.in-view #peek-title", title);
const readiness = (page, state) =>
  page.locator(`.offline[data-state=${state}]`).first().waitFor({ state: "attached" });
export const readyOffline = (page) => readiness(page, "saved");
export const notSaved = (page) => readiness(page, "not_saved");
export const resume = (page) => page.evaluate(() => [true, false].forEach(window.setHidden));
/** Timers still fire, but what the page measures with `performance.now()` takes no time. */
export const stopClock = (page) =>
  page.evaluate(() => {
    const now = performance.now();
    performance.now = () => now;
  });
export const onScreen = (page, name) => page.locator(`body[data-screen=${name}]`).waitFor();
export const listed = (page) => page.locator("#groups li:visible strong").allInnerTexts();
export const listHas = (page, count) =>
  page.waitForFunction((count) => document.querySelectorAll("#groups li").length === count, count);

/** As `before` of a visit in which nothing may wait for the recognizer. */
export function withoutModel({ hosted }) {
  hosted.before = (name) => name === "model.places" && new Promise(() => {});
}

export async function until(condition) {
  for (const end = Date.now() + PATIENCE_MS; !(await condition()); await sleep(20))
    assert.ok(Date.now() < end, `waited in vain for ${condition}`);
}

/** Resolves when the page has been through a whole look for updates, begun after this call. */
export async function afterUpdate(page, hosted) {
  for (let round = 0; round < 2; round++) {
    const asked = hosted.count("release.json");
    await resume(page);
    await until(() => hosted.count("release.json") > asked);
  }
}

/** Waits until audio is playing beyond this second, and returns the address that it has. */
export async function heard(page, second = 0) {
  const find = (second) =>
    [...document.querySelectorAll("audio")].find(
      (one) => !one.paused && !one.seeking && one.currentTime > second,
    )?.src;
  return (await page.waitForFunction(find, second)).jsonValue();
}

export async function pick(page, file) {
  const chooser = page.waitForEvent("filechooser");
  await tap(page, "button", "Pick a photo");
  await (await chooser).setFiles(work(file));
}

/** Takes a screenshot, and checks that the screen can be used by anyone. */
export async function inspect(page, name) {
  await page.screenshot({ path: work(`screens/${name}.png`) });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const faults = await page.evaluate(async () => {
    // axe takes a place's address for a link that skips within the page, once it is scrolled away.
    const rules = { "skip-link": { enabled: false } };
    const { violations } = await window.axe.run({ rules, resultTypes: ["violations"] });
    const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    // A link within a sentence is as high as its line.
    for (const target of document.querySelectorAll(
      "a:not(.prose a), button, input, select, summary",
    )) {
      const { width, height } = target.getBoundingClientRect();
      if (width && Math.min(width, height) < 44) faults.push(`too small: ${target.outerHTML}`);
    }
    for (const part of document.querySelectorAll(
      "body, .screen, .bar, #small-player, #tabs, #peek, #report",
    ))
      if (part.scrollWidth > part.clientWidth)
        faults.push(`too wide: ${part.id || part.className}`);
    if (document.querySelector("i, [onerror]")) faults.push("the owner's text became markup");
    return faults;
  });
  assert.deepEqual(faults, [], name);
}
