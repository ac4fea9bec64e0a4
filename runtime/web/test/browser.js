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

/** For a page: grey pixels as a camera's frame. */
export function videoFrame({ data, width, height }, more = {}) {
  const planes = new Uint8Array(2 * data.length).fill(128);
  planes.set(data);
  const init = { format: "I420", codedWidth: width, codedHeight: height, timestamp: 0 };
  return new VideoFrame(planes, { ...init, colorSpace: { fullRange: true }, ...more });
}

/** For a page: a video element that shows that frame, as it would a camera's. */
export async function playing(frame) {
  const track = new window.MediaStreamTrackGenerator({ kind: "video" });
  const video = Object.assign(document.createElement("video"), { muted: true });
  video.srcObject = new MediaStream([track]);
  video.play();
  const writer = track.writable.getWriter();
  // Frames that come before the element listens are lost.
  for (let n = 0; n < 500 && video.readyState < video.HAVE_CURRENT_DATA; n++) {
    await writer.write(new VideoFrame(frame, { timestamp: 20_000 * n }));
    await new Promise((done) => setTimeout(done, 20));
  }
  return video;
}
