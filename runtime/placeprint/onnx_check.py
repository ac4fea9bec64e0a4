"""Checking that an ONNX model is one tree ensemble and nothing else.

onnxruntime checks an ensemble's own indexes, but would run any other graph too, such as one that
loops for ever or reads a file. The onnx package is too heavy for a device, so this walks the few
protobuf fields that matter. Their numbers are those of onnx.proto.
"""

from collections.abc import Container

_ATTRIBUTES = {
    b"n_targets", b"nodes_falsenodeids", b"nodes_featureids", b"nodes_modes", b"nodes_nodeids",
    b"nodes_treeids", b"nodes_truenodeids", b"nodes_values", b"target_ids", b"target_nodeids",
    b"target_treeids", b"target_weights",
}  # fmt: skip


def check_ensemble(onnx: bytes, places: int) -> None:
    """Raises ValueError unless `onnx` is a lone TreeEnsembleRegressor with `places` targets."""
    try:
        (graph,) = _fields(memoryview(onnx), range(1, 9))[7]
        (node,) = _fields(graph, (1, 2, 11, 12))[1]
        parts = _fields(node, (1, 2, 3, 4, 5, 7))
        # An attribute starts with its name, and reading on would mean reading every node.
        named = {bytes(value[2 : 2 + value[1]]): value for value in parts[5] if value[0] == 0x0A}
        valid = (
            parts[4] == [b"TreeEnsembleRegressor"]
            and named.keys() == _ATTRIBUTES
            and len(parts[5]) == len(named)
            and [_varint(n, 0)[0] for n in _fields(named[b"n_targets"], (1, 3, 20))[3]] == [places]
        )
    except (LookupError, ValueError):
        valid = False
    if not valid:
        raise ValueError("the trees are not one ensemble over its places")


def _fields(message: memoryview, allowed: Container[int]) -> dict[int, list[memoryview]]:
    """The bytes of each field, by number. Only whole numbers and byte strings are expected."""
    found: dict[int, list[memoryview]] = {}
    at = 0
    for _ in range(64):
        if at == len(message):
            return found
        key, start = _varint(message, at)
        value, at = _varint(message, start)
        if key >> 3 not in allowed or key & 7 not in (0, 2):
            break
        if key & 7 == 2:
            start, at = at, at + value
        found.setdefault(key >> 3, []).append(message[start:at])
    raise ValueError("an unexpected field")


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for count in range(9):
        value |= (message[at + count] & 127) << 7 * count
        if message[at + count] < 128:
            return value, at + count + 1
    raise ValueError("too long a number")
