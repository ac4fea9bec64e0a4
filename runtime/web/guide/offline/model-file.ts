/** The model as a file: on the server, where it can be replaced by itself, and on the phone. */
import { recall, remember } from "../shared/preferences.js";
import { digestOf, download, headersOf } from "./network.js";
import { modelKeyOf, openStore, type ModelFiles } from "./store.js";

/** The files of one upload get dates that are at most this far apart. */
const UPLOAD_MS = 10 * 60_000;

export interface Copy {
  content: Blob;
  digest: string;
  /** Changes when the file on the server does. */
  stamp: string;
  /** It belongs to another version of the guide, so it must not change the list of places. */
  isLeftOver?: boolean;
}

export async function keptCopy(model: ModelFiles): Promise<Copy | undefined> {
  const kept = await (await openStore())?.match(modelKeyOf(model));
  return kept && { ...(JSON.parse(kept.headers.get("Copy")!) as Copy), content: await kept.blob() };
}

export async function isKept(model: ModelFiles): Promise<boolean> {
  return Boolean((await (await openStore())?.keys(modelKeyOf(model)))?.length);
}

/** Stores the copy as the one to use for any guide whose model is `model`. */
export async function keepCopy(model: ModelFiles, { content, ...facts }: Copy): Promise<void> {
  const headers = { Copy: JSON.stringify(facts) };
  await (await openStore())?.put(modelKeyOf(model), new Response(content, { headers }));
}

/** Where a server gives neither a tag nor a date, a file counts as new once a day. */
export async function publishedStamp({ files }: ModelFiles): Promise<string> {
  const stamps = (await Promise.all(files.map(headersOf))).map((headers) => [
    headers.get("ETag") ?? headers.get("Last-Modified") ?? new Date().toDateString(),
    headers.get("Content-Length"),
  ]);
  return stamps.join();
}

/** Downloads the model. If the file with this stamp was refused before, it throws instead. */
export async function publishedCopy(
  model: ModelFiles,
  stamp: string,
  onProgress?: (share: number) => void,
): Promise<Copy> {
  const [refused, cause] = recall("refused model")?.split("\n") ?? [];
  if (refused === model.digest + stamp) throw new Error(cause);
  let content = new Blob();
  for (const name of model.files) {
    const count = (bytes: number) =>
      onProgress?.(Math.min(1, (content.size + bytes) / model.bytes));
    content = new Blob([content, await download(name, { fresh: true, onProgress: count })]);
  }
  return { content, digest: await digestOf(content), stamp };
}

/** Throws `cause`, and notes the file so that it is not downloaded again until it changes. */
export function refuse(model: ModelFiles, { stamp }: Copy, cause: Error): never {
  remember("refused model", `${model.digest}${stamp}\n${cause.message}`);
  throw cause;
}

/** Whether it is the very file that was in the site's folder. */
export function isPublished({ digest }: Copy, model: ModelFiles): boolean {
  return digest === model.digest || digest === model.replacement;
}

/** By the server's dates. A replacement is uploaded after its guide, so an older file is stale. */
export async function isOlderThanGuide({ files }: ModelFiles): Promise<boolean> {
  const dateOf = async (name: string) => Date.parse((await headersOf(name)).get("Last-Modified")!);
  const [model, guide] = await Promise.all([files[0], "content.js"].map(dateOf));
  return model < guide - UPLOAD_MS;
}
