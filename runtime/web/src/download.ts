/** Fetching files with their joint progress. */
import { PlaceprintError } from "./errors.js";

/** `total` is 0 while the server has not told it. */
export type OnProgress = (loaded: number, total: number) => void;

export async function download(
  sources: (URL | Response)[],
  onProgress?: OnProgress,
): Promise<ArrayBuffer[]> {
  const sizes = sources.map(() => 0);
  let loaded = 0;
  return Promise.all(
    sources.map(async (source, i) => {
      const name = new URL(source instanceof URL ? source : source.url || "about:model").pathname
        .split("/")
        .pop();
      try {
        const response = source instanceof URL ? await fetch(source) : source;
        if (!response.ok) throw new Error(`the server said ${response.status}`);
        sizes[i] = Number(response.headers.get("Content-Length"));
        const counting = new TransformStream<Uint8Array, Uint8Array>({
          transform(chunk, output) {
            loaded += chunk.length;
            const total = sizes.every(Boolean) ? sizes.reduce((a, b) => a + b) : 0;
            onProgress?.(total ? Math.min(loaded, total) : loaded, total);
            output.enqueue(chunk);
          },
        });
        return await new Response(response.body?.pipeThrough(counting)).arrayBuffer();
      } catch (error) {
        const cause =
          error instanceof TypeError ? "the connection failed" : (error as Error).message;
        throw new PlaceprintError(
          "download",
          `${name} could not be loaded (${cause}). Check the connection and reload.`,
        );
      }
    }),
  );
}
