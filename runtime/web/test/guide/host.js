// A static host for a copy of a site, with the habits of real ones: folder listings, "not
// modified" by date, and no ranges unless `ranges` is set.
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";

const BASE = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export async function host(site) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "site-"));
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    if (!pathname.startsWith(BASE)) return response.writeHead(404).end();
    const name = pathname.slice(BASE.length) || "index.html";
    hosted.log.push(`${request.method} ${name}`);
    if ((await hosted.before?.(name)) === "drop") return request.destroy();
    const file = hosted.file(name);
    if (!fs.existsSync(file)) {
      if (pathname !== BASE) return response.writeHead(404).end();
      const listing = `<html><title>Index of ${BASE}</title></html>`;
      return response.writeHead(200, { "Content-Type": "text/html" }).end(listing);
    }
    const modified = fs.statSync(file).mtime.toUTCString();
    if (Date.parse(request.headers["if-modified-since"]) >= Date.parse(modified))
      return response.writeHead(304).end();
    const whole = fs.readFileSync(file);
    const { range, "if-range": version = modified } = request.headers;
    const [, from, to] = (hosted.ranges && version === modified && /(\d+)-(\d*)/.exec(range)) || [];
    const start = Number(from ?? 0);
    const body = whole.subarray(start, to ? Number(to) + 1 : undefined);
    response.writeHead(from ? 206 : 200, {
      "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "Content-Length": body.length,
      "Last-Modified": modified,
      ...(from && { "Content-Range": `bytes ${start}-${start + body.length - 1}/${whole.length}` }),
    });
    if (request.method === "GET" && hosted.send?.(name, body, response)) return;
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const hosted = {
    url: `http://localhost:${server.address().port}${BASE}`,
    log: [],
    /** Awaited before each answer, with the file's name. "drop" breaks the connection. */
    before: undefined,
    /** Given a file's name, its bytes and the response. If it returns true, it does the sending. */
    send: undefined,
    ranges: false,
    count: (name) => hosted.log.filter((line) => line === `GET ${name}`).length,
    file: (name) => path.join(folder, name),
    upload: (from) => fs.cpSync(from, folder, { recursive: true, preserveTimestamps: true }),
    stop: () => server.close().closeAllConnections(),
    remove: () => fs.rmSync(folder, { recursive: true }),
  };
  hosted.upload(site);
  return hosted;
}
