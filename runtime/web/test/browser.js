// What the browser tests and the benchmark share: a static server, and Chromium.
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

import { chromium } from "playwright-core";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".png": "image/png",
};
/** Sites are served from a sub-path, with no header but the type and the length. */
const BASE = "/some/where/";

export async function serve(folder) {
  const site = { sent: 0 };
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    if (pathname === `${BASE}blank.html`)
      return response.writeHead(200, { "Content-Type": "text/html" }).end("<title>Blank</title>");
    const file = path.join(folder, pathname.slice(BASE.length) || "index.html");
    if (!pathname.startsWith(BASE) || !fs.existsSync(file)) return response.writeHead(404).end();
    const body = fs.readFileSync(file);
    if (!file.endsWith(".places")) site.sent += body.length;
    response.writeHead(200, {
      "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "Content-Length": body.length,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://localhost:${server.address().port}${BASE}`;
  site.stop = () => server.close().closeAllConnections();
  return site;
}

/** CHROMIUM names the browser, which is otherwise `chromium` on the PATH. */
export function launch(...flags) {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) =>
    path.join(folder, "chromium"),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

/** Runs the frames that the site's cases.json lists through the library, `rounds` times over. */
export async function recognizeCases(page, site, rounds = 1) {
  await page.goto(`${site.url}blank.html`);
  return page.evaluate(async (rounds) => {
    const { Recognizer } = await import("./placeprint.js");
    const recognizer = await Recognizer.load("model.places");
    const { frames } = await (await fetch("cases.json")).json();
    for (const frame of frames)
      frame.data = new Uint8Array(await (await fetch(frame.file)).arrayBuffer());
    const results = [];
    for (let round = 0; round < rounds; round++) {
      for (const { data, width, height } of frames) {
        results.push(await recognizer.recognize({ data, width, height }, { budgetMs: Infinity }));
      }
    }
    return results;
  }, rounds);
}
