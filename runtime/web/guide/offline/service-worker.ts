/** Serves the kept release, and passes all else on. It is the same for every release. */
import {
  deleteStore,
  FRESH,
  freshAddress,
  HOME,
  isMedia,
  keptRelease,
  keyOf,
  openStore,
  RELEASE,
} from "./store.js";

/** On localhost, the same port often serves another site next, and asking it takes no time. */
const IS_PREVIEW = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
const PREVIEW_PATIENCE_MS = 1000;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  clients: { claim(): Promise<void> };
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

async function answer(request: Request, name: string): Promise<Response> {
  const store = await openStore();
  const entry = isMedia(name) ? undefined : (await keptRelease(store))?.files[name];
  const kept = await store?.match(keyOf(name, entry));
  return kept ? inRange(kept, request.headers.get("Range")) : fetch(request);
}

/** Forgets the guide, and stops answering for it, if the server has something else in its place. */
async function retireIfReplaced(): Promise<void> {
  const ask = (name: string, method: string) =>
    fetch(freshAddress(name), { method, cache: "no-store" });
  const { ok, status, headers } = await ask(RELEASE, "HEAD");
  // Some servers answer every address with their front page.
  if (ok ? !headers.get("Content-Type")?.includes("html") : status !== 404) return;
  if (!IS_PREVIEW) {
    // A host may be in the middle of an upload. Only another front page is proof.
    const page = await ask("index.html", "GET");
    const text = page.ok ? await page.text() : "";
    if (!text || text.includes("placeprint-edition")) return;
  }
  await Promise.all([deleteStore(), worker.registration.unregister()]);
}

/** Only a preview waits for the answer. A visitor sees a new front page at the next opening. */
async function lookAtServer(event: WorkerEvent): Promise<void> {
  const looking = retireIfReplaced().catch(() => undefined);
  event.waitUntil(looking);
  if (IS_PREVIEW)
    await Promise.race([looking, new Promise((done) => setTimeout(done, PREVIEW_PATIENCE_MS))]);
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
  const looked = event.request.mode === "navigate" ? lookAtServer(event) : Promise.resolve();
  // Some hosts drop ".html" from the address.
  event.respondWith(
    looked.then(() => answer(event.request, name === "check" ? "check.html" : name)),
  );
});
