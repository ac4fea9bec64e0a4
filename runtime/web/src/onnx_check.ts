/** Whether an ONNX model is one tree ensemble and nothing else. It repeats placeprint/onnx_check.py. */

const ATTRIBUTES =
  "n_targets nodes_falsenodeids nodes_featureids nodes_modes nodes_nodeids nodes_treeids " +
  "nodes_truenodeids nodes_values target_ids target_nodeids target_treeids target_weights";

export function isEnsemble(onnx: Uint8Array, places: number): boolean {
  const text = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
  try {
    const graph = only(fields(onnx, [1, 2, 3, 4, 5, 6, 7, 8])[7]);
    const parts = fields(only(fields(graph, [1, 2, 11, 12])[1]), [1, 2, 3, 4, 5, 7]);
    const names = parts[5].map((value) =>
      value[0] === 0x0a ? text(value.subarray(2, 2 + value[1])) : "",
    );
    const targets = only(fields(parts[5][names.indexOf("n_targets")], [1, 3, 20])[3]);
    return (
      text(only(parts[4])) === "TreeEnsembleRegressor" &&
      names.sort().join(" ") === ATTRIBUTES &&
      varint(targets, 0)[0] === places
    );
  } catch {
    return false;
  }
}

function only(values: Uint8Array[]): Uint8Array {
  if (values.length !== 1) throw new RangeError("a repeated field");
  return values[0];
}

function fields(message: Uint8Array, allowed: number[]): Record<number, Uint8Array[]> {
  const found: Record<number, Uint8Array[]> = {};
  for (let at = 0, count = 0; count < 64; count++) {
    if (at === message.length) return found;
    const [key, start] = varint(message, at);
    const [value, next] = varint(message, start);
    const [number, kind] = [Math.floor(key / 8), key % 8];
    if (!allowed.includes(number) || (kind !== 0 && kind !== 2)) break;
    at = kind === 2 ? next + value : next;
    (found[number] ??= []).push(message.subarray(kind === 2 ? next : start, at));
  }
  throw new RangeError("an unexpected field");
}

function varint(message: Uint8Array, at: number): [number, number] {
  for (let count = 0, value = 0; count < 9; count++) {
    value += (message[at + count] & 127) * 128 ** count;
    if (message[at + count] < 128) return [value, at + count + 1];
  }
  throw new RangeError("too long a number");
}
