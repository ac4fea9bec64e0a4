/** core.wasm, for the scripts that carry it. */

/** Filled in by the build. */
declare const CORE_BASE64: string;

export function embeddedCore(): ArrayBuffer {
  const text = atob(CORE_BASE64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}
