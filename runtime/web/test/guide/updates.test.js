// The guide when an upload goes wrong, and on a poor signal.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import {
  afterUpdate,
  heard,
  inspect,
  inView,
  listed,
  listHas,
  notSaved,
  pick,
  readyOffline,
  resume,
  see,
  tap,
  until,
  visit,
  work,
} from "./phone.js";

const MODEL = "model.places";
const NEW_WORK = "#place=New%20Work";
const keptFiles = (page) =>
  page.evaluate(async () => {
    const requests = await (await caches.open((await caches.keys())[0])).keys();
    return requests.map(({ url }) => url);
  });

/** Whether the list has the theatre, which the rehang removes, and the work that it adds. */
async function hang(page) {
  await page.locator("#groups li").first().waitFor();
  const titles = await listed(page);
  return ["Mill Theatre", "New Work"].filter((title) => titles.includes(title));
}

function uploadWithoutModel(hosted) {
  hosted.upload(work("rehung"));
  fs.cpSync(work(`site/${MODEL}`), hosted.file(MODEL), { preserveTimestamps: true });
}

test("a new work's code waits for the update, however long that takes", async (t) => {
  const { page, hosted } = await visit(t);
  await readyOffline(page);
  await page.goto("about:blank");
  hosted.upload(work("rehung"));
  hosted.before = () => "drop";
  await page.goto(hosted.url + NEW_WORK);
  await see(page, "[role=alert]", "needs a connection to find it");

  let release;
  const held = new Promise((resolve) => (release = resolve));
  hosted.before = (name) => name === MODEL && held;
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await page.waitForFunction(() => performance.now() > 3500);
  await see(page, "[role=alert]", "Looking for that place");
  await inspect(page, "awaiting");
  release();
  await see(page, "#card-title", "New Work");
  await page.goto(`${hosted.url}#place=Mill%20Theatre`);
  await see(page, "[role=alert]", "That place is not in this guide");
  assert.equal(hosted.count(MODEL), 2);
});

test("an upload that lacks its model, or half of it, leaves the old guide whole", async (t) => {
  const { page, hosted } = await visit(t, { at: "#list" });
  await readyOffline(page);
  const model = fs.readFileSync(work(`rehung/${MODEL}`));
  const faults = [
    () => uploadWithoutModel(hosted),
    () => fs.utimesSync(hosted.file(MODEL), new Date(), new Date()), // as some hosts date all files
    () => fs.writeFileSync(hosted.file(MODEL), model.subarray(0, model.length / 2)),
    () => fs.rmSync(hosted.file(MODEL)),
  ];
  for (const fault of faults) {
    fault();
    await afterUpdate(page, hosted);
    await page.reload();
    assert.deepEqual(await hang(page), ["Mill Theatre"]);
  }
  await tap(page, "link", "Camera");
  await pick(page, "theatre.jpg");
  await inView(page, "Mill Theatre");
  await tap(page, "link", "Places");

  hosted.upload(work("rehung"));
  await resume(page);
  await see(page, "#groups", "New Work");
  hosted.stop();
  assert.deepEqual(await hang(page), ["New Work"]);
  await tap(page, "link", "Camera");
  await pick(page, "stranger.jpg");
  await inView(page, "New Work");
});

test("a first visit after an upload without its model gets the new places", async (t) => {
  const before = ({ hosted }) => uploadWithoutModel(hosted);
  const { page, hosted } = await visit(t, { at: "#camera", before });
  await pick(page, "theatre.jpg");
  await see(page, "#hint", "Nothing recognized");
  await tap(page, "link", "Places");
  assert.deepEqual(await hang(page), ["New Work"]);
  hosted.upload(work("rehung"));
  await afterUpdate(page, hosted);
  await tap(page, "link", "Camera");
  await pick(page, "stranger.jpg");
  await inView(page, "New Work");
});

test("a replaced model is used on a first visit, and when it comes with a new guide", async (t) => {
  const replace = ({ hosted }) => fs.copyFileSync(work("other.places"), hosted.file(MODEL));
  await listHas((await visit(t, { site: "plain", at: "#list", before: replace })).page, 2);

  const { page, hosted } = await visit(t, { at: "#list" });
  await readyOffline(page);
  hosted.upload(work("rehung"));
  replace({ hosted });
  const reloaded = page.waitForEvent("load");
  await resume(page);
  await reloaded;
  await listHas(page, 2);
  assert.equal(hosted.count(MODEL), 2);
});

test("a tab keeps its audio while another tab updates, and is not reloaded while it plays", async (t) => {
  const { page, hosted } = await visit(t, { at: "#place=Mill%20Theatre" });
  await readyOffline(page);
  await page.locator("#card-body").evaluate((body) => (body.scrollTop = 300));
  fs.rmSync(hosted.file("media"), { recursive: true });
  hosted.upload(work("rehung"));
  const other = await page.context().newPage();
  await other.addInitScript(() => {
    window.setHidden = () => document.dispatchEvent(new Event("visibilitychange"));
  });
  await other.goto(`${hosted.url}#list`);
  await see(other, "#groups", "New Work");
  await afterUpdate(other, hosted);
  await (await other.context().newCDPSession(other)).send("Network.clearBrowserCache");

  await page.getByLabel("Language").selectOption("de"); // a recording that it has not yet touched
  await page.locator("#play").tap();
  const audio = await heard(page);
  await afterUpdate(page, hosted);
  await page.locator("#tabs [data-screen=list]").tap();
  await heard(page, 1);
  await see(page, "#groups", "Mühlentheater");

  await page.close();
  await until(async () => {
    await afterUpdate(other, hosted);
    return !(await keptFiles(other)).includes(audio);
  });
});

test("pictures that failed during the first save appear once they are saved", async (t) => {
  const before = ({ hosted }) =>
    void (hosted.before = (name) => name.startsWith("media/") && "drop");
  const { page, hosted } = await visit(t, { at: "#list", before });
  const pictures = (has) =>
    page.waitForFunction(
      (has) =>
        [...document.querySelectorAll("#logo, #groups img")].every(
          (one) => one.complete && Boolean(one.naturalWidth) === has,
        ),
      has,
    );
  await notSaved(page);
  await pictures(false);
  hosted.before = undefined;
  await resume(page);
  await readyOffline(page);
  await pictures(true);
});

test("the pages are saved while the model hangs, and its download goes on by itself", async (t) => {
  for (const ranges of [true, false]) {
    const sizes = [];
    const { page, hosted } = await visit(t, {
      camera: "aimed",
      async before({ hosted, page }) {
        await page.clock.install();
        hosted.ranges = ranges;
        hosted.send = (name, body, response) => {
          if (name !== MODEL || sizes.push(body.length) > 1) return false;
          response.write(body.subarray(0, Math.ceil(body.length * 0.35)));
          return true;
        };
      },
    });
    await tap(page, "link", "Start the camera");
    await see(page, "#hint", "30%");
    await until(async () => (await keptFiles(page)).some((url) => url.endsWith("release.json")));
    assert.ok((await keptFiles(page)).some((url) => url.includes("guide.js")));
    await page.clock.fastForward(16_000);
    await readyOffline(page);
    await see(page, "#hint", /Point the camera|Too little/);
    const { size } = fs.statSync(hosted.file(MODEL));
    assert.deepEqual(sizes, [size, ranges ? size - Math.ceil(size * 0.35) : size]);
  }
});

test("a damaged model is downloaded once for each version of it", async (t) => {
  const damage = ({ hosted }) => fs.appendFileSync(hosted.file(MODEL), "x");
  const { page, hosted } = await visit(t, { before: damage });
  const downloadsAfterOpenings = async () => {
    for (let opening = 0; opening < 2; opening++) {
      await afterUpdate(page, hosted);
      await page.reload();
    }
    await afterUpdate(page, hosted);
    return hosted.count(MODEL);
  };
  await notSaved(page);
  assert.equal(await downloadsAfterOpenings(), 1);
  hosted.upload(work("site"));
  assert.equal(await downloadsAfterOpenings(), 2);
  damage({ hosted });
  assert.equal(await downloadsAfterOpenings(), 3);
  await readyOffline(page);
});

test("only a guide on the home screen asks for lasting storage, after a tap", async (t) => {
  for (const standalone of [false, true]) {
    const spy = (matches) => {
      window.matchMedia = () => ({ matches });
      navigator.storage.persist = async () => (window.asked = true);
    };
    const before = ({ page }) => page.addInitScript(spy, standalone).then(() => "");
    const { page } = await visit(t, { before });
    const asked = () => page.evaluate(() => "asked" in window);
    await readyOffline(page);
    assert.equal(await asked(), false);
    await tap(page, "link", "Places");
    assert.equal(await asked(), standalone);
  }
});

function replaceGuide(hosted, page = "<html><title>Another page</title></html>") {
  for (const name of fs.readdirSync(hosted.file("")))
    fs.rmSync(hosted.file(name), { recursive: true });
  if (page) fs.writeFileSync(hosted.file("index.html"), page);
}
const workers = (page) =>
  page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length);

test("another page on a preview's port is shown at once, and so is another guide", async (t) => {
  const { page, hosted } = await visit(t);
  await readyOffline(page);
  replaceGuide(hosted);
  await page.reload();
  assert.deepEqual([await page.title(), await workers(page)], ["Another page", 0]);

  // With nothing kept, the browser's own cache still has the scripts of the first guide.
  hosted.upload(work("rehung"));
  await page.goto(`${hosted.url}?again${NEW_WORK}`);
  await see(page, "#card-title", "New Work");
  await readyOffline(page);
});

test("on a real host, the guide outlasts an empty folder, and gives way to another page", async (t) => {
  const before = ({ hosted }) => hosted.url.replace("localhost", "museum.localhost");
  const { page, hosted } = await visit(t, { before });
  await readyOffline(page);
  replaceGuide(hosted, "");
  const asked = hosted.count("index.html");
  await page.reload();
  await until(() => hosted.count("index.html") > asked);
  await afterUpdate(page, hosted);
  assert.deepEqual([await page.title(), await workers(page)], ["Town <i>&</i> Co", 1]);
  replaceGuide(hosted);
  await page.reload();
  await until(async () => !(await workers(page)));
  await page.reload();
  assert.equal(await page.title(), "Another page");
});
