/** Whether this page, in this browser, can run the recognizer at all. */
import { PlaceprintError } from "./errors.js";

/** A module with one function, whose only content is a local of the 128-bit type. */
// prettier-ignore
const SIMD_MODULE = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11,
]);

export function checkSupport(): void {
  if (!isSecureContext || location.protocol === "file:") {
    throw new PlaceprintError(
      "insecure",
      "This page is not on HTTPS, so the browser keeps the camera from it. Open it at an https:// address, or on localhost.",
    );
  }
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(SIMD_MODULE)) {
    throw new PlaceprintError(
      "unsupported",
      "This browser lacks WebAssembly SIMD. Update it, or try another.",
    );
  }
  if (typeof OffscreenCanvas !== "function") {
    throw new PlaceprintError(
      "unsupported",
      "This browser is too old for this page. Update it, or try another.",
    );
  }
}
