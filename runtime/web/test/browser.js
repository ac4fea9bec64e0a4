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

/** How long a test waits for what it expects: enough for a busy machine. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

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

/** Runs grey frames, each the end of its `file`, through the library that `script` exports. */
export async function recognizeFrames(page, site, model, frames, script = "./placeprint.js") {
  await page.goto(`${site.url}blank.html`);
  return page.evaluate(
    async ([model, frames, script]) => {
      const { Recognizer } = await import(script);
      const recognizer = await Recognizer.load(model, { budgetMs: Infinity });
      const files = {};
      for (const { file } of frames) files[file] ??= await (await fetch(file)).arrayBuffer();
      const results = [];
      for (const { file, width, height } of frames) {
        const data = new Uint8Array(files[file]).subarray(-width * height);
        results.push(await recognizer.recognize({ data, width, height }));
      }
      return results;
    },
    [model, frames, script],
  );
}
