/** Getting the bytes of the model and of core.wasm, with their joint progress. */
import { kindOf, PlaceprintError, shown } from "./errors.js";
import type { Host } from "./host.js";
import type { OnProgress } from "./options.js";

/** A model's address, a response that is under way, or its bytes. In Node, also its path. */
export type Source = string | URL | Response | Blob | ArrayBufferLike | ArrayBufferView;
type Fetchable = URL | Response | ArrayBuffer;

/** Bytes are copied at once, so the caller's own stay as they are and can be reused. */
export function fetchable(source: Source, host: Host): Fetchable {
  const wrong = (what: string) =>
    new PlaceprintError(
      "model",
      `The model is ${what}. Give its address, a Response or its bytes.`,
    );
  if (source instanceof URL) return source;
  if (typeof source === "string" && source) return host.locate(source);
  if (source instanceof Blob) return new Response(source);
  if (source instanceof Response) {
    if (source.bodyUsed || source.body?.locked) throw wrong("a Response that was already read");
    return source;
  }
  const isView = ArrayBuffer.isView(source);
  if (!isView && !kindOf(source).endsWith("ArrayBuffer")) throw wrong(shown(source));
  const buffer = isView ? source.buffer : (source as ArrayBuffer);
  if (buffer.byteLength === 0) throw wrong("empty");
  const whole = new Uint8Array(buffer);
  return (
    isView ? whole.slice(source.byteOffset, source.byteOffset + source.byteLength) : whole.slice()
  ).buffer;
}

/** Bytes have none, and neither has a response that a script has made. */
export function addressOf(source: Fetchable): URL | undefined {
  if (source instanceof Response) return source.url ? new URL(source.url) : undefined;
  return source instanceof URL ? source : undefined;
}

export async function download(
  sources: Fetchable[],
  host: Host,
  onProgress?: OnProgress,
): Promise<ArrayBuffer[]> {
  const sizes = sources.map(() => 0);
  let loaded = 0;
  let failure: PlaceprintError | undefined;
  const advance = (bytes: number) => {
    if (failure) throw failure;
    loaded += bytes;
    const total = sizes.every(Boolean) ? sizes.reduce((a, b) => a + b) : 0;
    try {
      onProgress?.(total ? Math.min(loaded, total) : loaded, total);
    } catch (cause) {
      const message = `onProgress threw an error (${String(cause)}). Mend that function.`;
      throw (failure = new PlaceprintError("option", message, { cause }));
    }
  };

  const bytesOf = async (source: Fetchable, i: number) => {
    if (source instanceof ArrayBuffer) {
      advance((sizes[i] = source.byteLength));
      return source;
    }
    try {
      const response = source instanceof URL ? await host.fetch(source) : source;
      if (response.type === "opaque") throw new Error("it is from another origin, without CORS");
      if (!response.ok) throw new Error(`the server said ${response.status}`);
      sizes[i] = Number(response.headers.get("Content-Length"));
      const counting = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, output) {
          advance(chunk.length);
          output.enqueue(chunk);
        },
      });
      return await new Response(response.body?.pipeThrough(counting)).arrayBuffer();
    } catch (error) {
      if (error instanceof PlaceprintError) failure ??= error;
      const name = addressOf(source)?.pathname.slice(-200) ?? "The model";
      const cause = error instanceof TypeError ? "the connection failed" : (error as Error).message;
      throw (failure ??= new PlaceprintError(
        "download",
        `${name} could not be loaded (${cause}). Check its address and the connection.`,
        { cause: error },
      ));
    }
  };
  return Promise.all(sources.map(bytesOf));
}
