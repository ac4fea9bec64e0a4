/** Asking the server, over a connection that may be slow or may come and go. */
import { freshAddress } from "./store.js";

/** A connection that brings nothing for this long counts as lost. */
const PATIENCE_MS = 15_000;
/** A download fails after this many tries in a row that get no further than an earlier one. */
const FRUITLESS_TRIES = 2;
/** Hosts disagree on these, and a browser is strict about them. */
const TYPES: Record<string, string> = {
  html: "text/html",
  js: "text/javascript",
  css: "text/css",
  m4a: "audio/mp4",
  mp3: "audio/mpeg",
  wav: "audio/wav",
};

/** The server answered, but not with the file. */
export class NotOnServer extends Error {}

export interface Asking {
  /** Past the service worker and every cache. Otherwise a copy from any of them will do. */
  fresh?: boolean;
  onProgress?: (bytes: number) => void;
}

/** What has come of a file, and the server's tag or date for it. */
interface Part {
  chunks: Uint8Array<ArrayBuffer>[];
  bytes: number;
  version?: string | null;
}

const unfinished = new Map<string, Part>();

/** Resumes a download that stalls or breaks off. After a failure, the next call resumes it too. */
export async function download(name: string, asking: Asking = {}): Promise<Blob> {
  const part = unfinished.get(name) ?? { chunks: [], bytes: 0 };
  unfinished.delete(name);
  for (let [tries, furthest] = [0, part.bytes]; tries < FRUITLESS_TRIES; tries++) {
    try {
      return await downloadRest(name, part, asking);
    } catch (error) {
      if (error instanceof NotOnServer) throw error;
      if (part.bytes > furthest) [tries, furthest] = [-1, part.bytes];
    }
  }
  unfinished.set(name, part);
  throw new Error("The server cannot be reached.");
}

/** What the server says of a file, or nothing if it will not. */
export async function headersOf(name: string): Promise<Headers> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const answer = await fetch(freshAddress(name), {
    method: "HEAD",
    cache: "no-store",
    signal,
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  return answer.ok ? answer.headers : new Headers();
}

export async function digestOf(content: Blob): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function downloadRest(name: string, part: Part, asking: Asking): Promise<Blob> {
  const abort = new AbortController();
  const giveUpLater = () => setTimeout(() => abort.abort(), PATIENCE_MS);
  let timer = giveUpLater();
  try {
    const { bytes, version } = part;
    const { ok, status, headers, body } = await fetch(asking.fresh ? freshAddress(name) : name, {
      // Never "is it newer?": a server says no to that when an older file was put back.
      cache: asking.fresh ? "no-store" : "force-cache",
      headers: bytes && version ? { Range: `bytes=${bytes}-`, "If-Range": version } : {},
      signal: abort.signal,
    });
    if (!ok) throw new NotOnServer(`The server said ${status} for ${name}.`);
    if (status !== 206) {
      [part.chunks, part.bytes] = [[], 0];
      part.version = headers.get("ETag") ?? headers.get("Last-Modified");
    }
    const reader = body!.getReader();
    for (let chunk; (chunk = (await reader.read()).value);) {
      clearTimeout(timer);
      timer = giveUpLater();
      part.chunks.push(chunk);
      part.bytes += chunk.length;
      asking.onProgress?.(part.bytes);
    }
    const type = TYPES[name.split(".").pop()!] ?? headers.get("Content-Type") ?? "";
    return new Blob(part.chunks, { type });
  } finally {
    clearTimeout(timer);
  }
}
