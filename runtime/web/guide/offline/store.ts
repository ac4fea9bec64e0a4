/**
 * What a phone keeps of a guide. The page fills this cache, and the service worker serves from it.
 * Files of two releases can lie side by side: the kept release.json says which of them count.
 */

export interface Entry {
  digest: string;
  bytes: number;
  /** A mark inside a page, to which some hosts add lines that no digest foresees. */
  edition?: string;
}

export interface Release {
  version: string;
  files: Record<string, Entry>;
}

/** The guide's folder, with its last slash. */
export const HOME = new URL(".", location.href).href;
export const RELEASE = "release.json";
/** A request with this parameter is for the server, whatever is kept. */
export const FRESH = "fresh";

/** Undefined where the browser keeps nothing, as on plain HTTP. */
export async function openStore(): Promise<Cache | undefined> {
  try {
    return await caches.open(`placeprint guide ${HOME}`);
  } catch {
    return undefined;
  }
}

export async function keptRelease(store: Cache | undefined): Promise<Release | undefined> {
  return (await store?.match(RELEASE))?.json() as Promise<Release | undefined>;
}

export function isMedia(name: string): boolean {
  return name.startsWith("media/");
}

/** Media are named by their content already. */
export function keyOf(name: string, entry?: Entry): string {
  return new URL(isMedia(name) ? name : `${name}?${entry?.digest}`, HOME).href;
}
