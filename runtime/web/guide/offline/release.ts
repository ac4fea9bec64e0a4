/** Fetching a release, and dropping earlier ones. */
import { digestOf, download, NotOnServer } from "./network.js";
import { HOME, isMedia, keyOf, modelKeyOf, RELEASE, type Entry, type Release } from "./store.js";

const AT_ONCE = 3;
const IN_USE = `placeprint release ${HOME} `;

type File = [name: string, entry: Entry];

export async function publishedRelease(): Promise<Release> {
  const content = new Response(await download(RELEASE, { fresh: true }));
  const release = (await content.json().catch(() => null)) as Release | null;
  if (!release?.files || !release.model) throw new Error(`${RELEASE} is not on the server.`);
  return release;
}

/** Whether this page is of that release. With none kept, the browser may have cached an older one. */
export async function isShown(release: Release): Promise<boolean> {
  return fits(await download("content.js"), release.files["content.js"]);
}

export async function missingFiles(store: Cache, release: Release): Promise<File[]> {
  const kept = new Set((await store.keys()).map(({ url }) => url));
  return Object.entries(release.files).filter((file) => !kept.has(keyOf(...file)));
}

/** What was fetched before a failure stays, so the next try goes on from there. */
export async function keepFiles(
  store: Cache,
  release: Release,
  kind: "pages" | "media",
  onProgress: (share: number) => void,
): Promise<void> {
  const missing = await missingFiles(store, release);
  const size = (files: File[]) => files.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  const total = size(Object.entries(release.files));
  let left = size(missing);
  const queue = missing
    .filter(([name]) => isMedia(name) === (kind === "media"))
    .sort(([, a], [, b]) => b.bytes - a.bytes);
  const lane = async () => {
    for (let file; (file = queue.pop());) {
      onProgress(1 - left / total);
      await store.put(keyOf(...file), await fetchChecked(...file));
      left -= file[1].bytes;
    }
  };
  const lanes = await Promise.allSettled(Array.from({ length: AT_ONCE }, lane));
  for (const outcome of lanes) if (outcome.status === "rejected") throw outcome.reason;
}

/** From now on, a page that is opened gets this release. */
export async function switchTo(store: Cache, release: Release): Promise<void> {
  await store.put(RELEASE, new Response(JSON.stringify(release)));
}

/** Tells other tabs, until this page is gone, that it needs this release's files. */
export function holdRelease(version: string): void {
  const forever = () => new Promise(() => undefined);
  navigator.locks?.request(IN_USE + version, { mode: "shared" }, forever).catch(() => undefined);
}

/**
 * Does nothing while any tab shows another release. It also drops the caches that earlier versions
 * of placeprint kept under other names.
 */
export async function dropOtherReleases(store: Cache, release: Release): Promise<void> {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  if (held.some(({ name }) => name?.startsWith(IN_USE) && name !== IN_USE + release.version))
    return;
  const wanted = new Set(Object.entries(release.files).map((file) => keyOf(...file)));
  wanted.add(HOME + RELEASE).add(modelKeyOf(release.model));
  for (const { url } of await store.keys()) if (!wanted.has(url)) await store.delete(url);
  for (const name of await caches.keys())
    if (name.startsWith(`placeprint page ${HOME} `) || name === `placeprint model ${HOME}`)
      await caches.delete(name);
}

/** From the browser's cache if that has the right content, which saves a second download. */
async function fetchChecked(name: string, entry: Entry): Promise<Response> {
  for (const fresh of entry.edition ? [true] : [false, true]) {
    const content = await download(name, { fresh }).catch((error: Error) => {
      if (!(error instanceof NotOnServer)) throw error;
    });
    if (content && (await fits(content, entry)))
      return new Response(content, { headers: { "Content-Type": content.type } });
  }
  throw new Error(`${name} on the server is missing, or is not as "placeprint site" left it.`);
}

async function fits(content: Blob, { digest, edition }: Entry): Promise<boolean> {
  if ((await digestOf(content)) === digest) return true;
  const page = edition ? await content.text() : "";
  return page.includes("</html>") && page.includes(edition!);
}
