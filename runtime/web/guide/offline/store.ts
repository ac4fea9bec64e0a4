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

export interface ModelFiles {
  files: string[];
  digest: string;
  bytes: number;
  /** The digest of a model that the owner has put in the site's folder in its place. */
  replacement?: string;
}

export interface Release {
  version: string;
  model: ModelFiles;
  files: Record<string, Entry>;
}

/** The guide's folder, with its last slash. */
export const HOME = new URL(".", location.href).href;
export const RELEASE = "release.json";
/** A request with this parameter is for the server, whatever is kept. */
export const FRESH = "fresh";

const STORE = `placeprint guide ${HOME}`;

export function freshAddress(name: string): URL {
  return new URL(`${name}?${FRESH}=${Date.now()}`, HOME);
}

/** Undefined where the browser keeps nothing, as on plain HTTP. */
export async function openStore(): Promise<Cache | undefined> {
  try {
    return await caches.open(STORE);
  } catch {
    return undefined;
  }
}

export async function deleteStore(): Promise<void> {
  await caches.delete(STORE);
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

/** By the model that a guide names, whichever file the server had in its place. */
export function modelKeyOf({ digest }: ModelFiles): string {
  return new URL(`kept-model?${digest}`, HOME).href;
}
