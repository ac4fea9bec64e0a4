/** Fetching a release. It takes the place of the kept one only when all of it is there. */
import { deadline, digestOf, fetchFresh } from "./network.js";
import { HOME, isMedia, keptRelease, keyOf, RELEASE, type Entry, type Release } from "./store.js";

const AT_ONCE = 3;
/** Hosts disagree on these, and a browser is strict about them. */
const TYPES: Record<string, string> = {
  html: "text/html",
  js: "text/javascript",
  css: "text/css",
  m4a: "audio/mp4",
  mp3: "audio/mpeg",
  wav: "audio/wav",
};

type File = [name: string, entry: Entry];

export async function publishedRelease(): Promise<Release> {
  const release = (await (await fetchFresh(RELEASE)).json().catch(() => null)) as Release | null;
  if (!release?.files) throw new Error(`${RELEASE} is not on the server.`);
  return release;
}

export async function missingFiles(store: Cache, release: Release): Promise<File[]> {
  const kept = new Set((await store.keys()).map(({ url }) => url));
  return Object.entries(release.files).filter((file) => !kept.has(keyOf(...file)));
}

/** What was fetched before a failure stays, so the next try goes on from there. */
export async function keepRelease(
  store: Cache,
  release: Release,
  onProgress: (share: number) => void,
): Promise<void> {
  const missing = await missingFiles(store, release);
  const size = (files: File[]) => files.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  const total = size(Object.entries(release.files));
  let left = size(missing);
  const keep = async (queue: File[]) => {
    const lane = async () => {
      for (let file; (file = queue.pop());) {
        onProgress(1 - left / total);
        await store.put(keyOf(...file), await fetchChecked(...file));
        left -= file[1].bytes;
      }
    };
    const lanes = await Promise.allSettled(Array.from({ length: AT_ONCE }, lane));
    for (const outcome of lanes) if (outcome.status === "rejected") throw outcome.reason;
  };
  const switchOver = () => store.put(RELEASE, new Response(JSON.stringify(release)));

  await keep(missing.filter(([name]) => !isMedia(name)));
  if (!(await keptRelease(store))) await switchOver(); // texts without media are better than nothing
  await keep(missing.filter(([name]) => isMedia(name)).sort(([, a], [, b]) => b.bytes - a.bytes));
  await switchOver();
}

/** Also drops what earlier versions of placeprint kept under other names. */
export async function dropOtherReleases(store: Cache, release: Release): Promise<void> {
  const wanted = new Set(Object.entries(release.files).map((file) => keyOf(...file)));
  for (const { url } of await store.keys())
    if ((url.includes("?") || isMedia(url.slice(HOME.length))) && !wanted.has(url))
      await store.delete(url);
  for (const name of await caches.keys())
    if (name.startsWith(`placeprint page ${HOME} `) || name === `placeprint model ${HOME}`)
      await caches.delete(name);
}

/** From the browser's cache if that has the right content, which saves a second download. */
async function fetchChecked(name: string, entry: Entry): Promise<Response> {
  const cached = () => fetch(name, { cache: "force-cache", signal: deadline(entry.bytes) });
  const fresh = () => fetchFresh(name, entry.bytes);
  for (const ask of entry.edition ? [fresh] : [cached, fresh]) {
    const content = await (await ask()).blob();
    const type = TYPES[name.split(".").pop()!] ?? content.type;
    if (await fits(content, entry))
      return new Response(content, { headers: { "Content-Type": type } });
  }
  throw new Error(`${name} on the server is missing, or is not as "placeprint site" left it.`);
}

async function fits(content: Blob, { digest, edition }: Entry): Promise<boolean> {
  if ((await digestOf(content)) === digest) return true;
  const page = edition ? await content.text() : "";
  return page.includes("</html>") && page.includes(edition!);
}
