/** Asking the server. */
import { FRESH, HOME } from "./store.js";

/** A connection that is slower than this counts as lost, so that it is tried again later. */
const PATIENCE_MS = 20_000;
const SLOWEST_BYTES_A_MS = 5;

/**
 * Past every cache, and with no condition: a server answers "not modified" to a question by date
 * when an older file was put back.
 */
export function fetchFresh(name: string, bytes = 0, method = "GET"): Promise<Response> {
  return fetch(new URL(`${name}?${FRESH}=${Date.now()}`, HOME), {
    method,
    cache: "no-store",
    signal: deadline(bytes),
  });
}

export function deadline(bytes: number): AbortSignal {
  return AbortSignal.timeout(Math.ceil(PATIENCE_MS + bytes / SLOWEST_BYTES_A_MS));
}

export async function digestOf(content: Blob): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
