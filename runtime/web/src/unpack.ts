/** Decompresses `bytes`, and throws as soon as they grow past `limit`. */
export async function unpack(
  bytes: BufferSource,
  format: CompressionFormat,
  limit: number,
): Promise<Uint8Array<ArrayBuffer>> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > limit) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream(format))
    .pipeThrough(bounded);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
