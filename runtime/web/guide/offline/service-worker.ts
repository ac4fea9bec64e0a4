/** Serves the kept release, and passes all else on. It is the same for every release. */
import { FRESH, HOME, isMedia, keptRelease, keyOf, openStore } from "./store.js";

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

async function answer(request: Request, name: string): Promise<Response> {
  const store = await openStore();
  const entry = isMedia(name) ? undefined : (await keptRelease(store))?.files[name];
  const kept = await store?.match(keyOf(name, entry));
  return kept ? inRange(kept, request.headers.get("Range")) : fetch(request);
}

/** Browsers seek in audio by asking for a range, and Safari plays nothing without one. */
async function inRange(whole: Response, range: string | null): Promise<Response> {
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(range ?? "") ?? [];
  if (!from && !to) return whole;
  const content = await whole.blob();
  const start = from ? Number(from) : Math.max(0, content.size - Number(to));
  const part = content.slice(start, from && to ? Number(to) + 1 : undefined, content.type);
  const span = part.size ? `${start}-${start + part.size - 1}` : "*";
  return new Response(part, {
    status: part.size ? 206 : 416,
    headers: {
      "Accept-Ranges": "bytes",
      "Content-Length": String(part.size),
      "Content-Range": `bytes ${span}/${content.size}`,
    },
  });
}

worker.addEventListener("install", (event) => event.waitUntil(worker.skipWaiting()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname, searchParams } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.method !== "GET" || !address.startsWith(HOME) || searchParams.has(FRESH))
    return;
  const name = address.slice(HOME.length) || "index.html";
  // Some hosts drop ".html" from the address.
  event.respondWith(answer(event.request, name === "check" ? "check.html" : name));
});
