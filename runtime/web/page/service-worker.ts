/**
 * Keeps the page's own files for use offline. The model is not among them: see published.ts.
 * `placeprint site` puts RELEASE before this script, so any changed file makes a new worker.
 */
declare const RELEASE: { version: string; digests: Record<string, string> };

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};
const { scope } = worker.registration;
/** With the scope in it, since several sites can share one origin. */
const PREFIX = `placeprint page ${scope} `;
const CACHE = PREFIX + RELEASE.version;

async function matches(response: Response, digest: string): Promise<boolean> {
  const bytes = new Uint8Array(
    await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer()),
  );
  return btoa(String.fromCharCode(...bytes)) === digest;
}

/** From the browser's cache if that has the right content, which saves a second download. */
async function fetchChecked(name: string, digest: string): Promise<Response> {
  for (const cache of ["force-cache", "reload"] as const) {
    const response = await fetch(new URL(name, scope), { cache });
    if (await matches(response, digest)) return response;
  }
  throw new Error(`${name} is not of this release`);
}

/** Fails, and leaves the old release in use, while the new one is only half published. */
async function install(): Promise<void> {
  const names = Object.keys(RELEASE.digests);
  const files = await Promise.all(names.map((name) => fetchChecked(name, RELEASE.digests[name])));
  // Hosts redirect index.html to its folder, and some add their own lines to it: no digest fits.
  const page = await fetch(scope, { cache: "no-cache" }).then((r) =>
    r.ok && r.headers.get("Content-Type")?.includes("html")
      ? r
      : fetch("index.html", { cache: "no-cache" }),
  );
  if (!page.ok) throw new Error("index.html is missing");
  const cache = await caches.open(CACHE);
  await Promise.all([cache.put(scope, page), ...names.map((name, i) => cache.put(name, files[i]))]);
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  if (
    address === scope ||
    (address.startsWith(scope) && address.slice(scope.length) in RELEASE.digests)
  ) {
    event.respondWith(
      caches
        .match(address, { cacheName: CACHE, ignoreVary: true })
        .then((kept) => kept ?? fetch(event.request)),
    );
  }
});
