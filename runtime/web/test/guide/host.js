// A static host for a copy of a site, with the habits of real ones: folder listings, "not
// modified" by date, and no ranges.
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
    await hosted.before?.(name);
    const file = hosted.file(name);
    if (!fs.existsSync(file)) {
      if (pathname !== BASE) return response.writeHead(404).end();
      const listing = `<html><title>Index of ${BASE}</title></html>`;
      return response.writeHead(200, { "Content-Type": "text/html" }).end(listing);
    }
    const modified = fs.statSync(file).mtime.toUTCString();
    if (Date.parse(request.headers["if-modified-since"]) >= Date.parse(modified))
      return response.writeHead(304).end();
    const body = fs.readFileSync(file);
    response.writeHead(200, {
      "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "Content-Length": body.length,
      "Last-Modified": modified,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const hosted = {
    url: `http://localhost:${server.address().port}${BASE}`,
    log: [],
    /** Awaited before each answer, with the file's name. */
    before: undefined,
    file: (name) => path.join(folder, name),
    upload: (from) => fs.cpSync(from, folder, { recursive: true, preserveTimestamps: true }),
    stop: () => server.close().closeAllConnections(),
    remove: () => fs.rmSync(folder, { recursive: true }),
  };
  hosted.upload(site);
  return hosted;
}
