"""Ways to damage a model. Each yields (what was done, the bytes), and `count` sets how many."""

import hashlib
import json
import re
import struct
import zlib


class Parts:
    """A model of any format, taken apart."""

    def __init__(self, data):
        self.data = data
        self.body = 8 + int.from_bytes(data[:8], "little")
        self.entries = json.loads(data[8 : self.body])
        self.manifest = self.entries.pop("__metadata__")["placeprint"]
        self.spans = {
            name: range(*(self.body + at for at in entry["data_offsets"]))
            for name, entry in self.entries.items()
        }

    def array(self, name):
        return self.data[self.spans[name].start : self.spans[name].stop]

    def mended(self, data):
        """`data`, laid out as this model is, with a checksum that fits it."""
        span = self.spans["checksum"]
        if len(data) < span.stop:
            return data
        before, after = data[: span.start], data[span.stop :]
        if len(span) == 32:
            return before + hashlib.sha256(before + after).digest() + after
        return before + zlib.crc32(before + after).to_bytes(4, "little") + after

    def rebuilt(self, manifest=None, **arrays):
        """A well-formed container, with other contents."""
        header, body = {"__metadata__": {"placeprint": manifest or self.manifest}}, b""
        for name, entry in self.entries.items():
            content = arrays.get(name, self.array(name))
            body += bytes(-len(body) % 8)
            header[name] = entry | {"data_offsets": [len(body), len(body) + len(content)]}
            if name in arrays:
                header[name]["shape"] = [len(content) // width_of(entry)]
            body += content
        text = json.dumps(header, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 8)
        data = struct.pack("<Q", len(text)) + text + body
        return Parts(data).mended(data)


def width_of(entry):
    return int(entry["dtype"][1:]) // 8


def some(rng, items, count):
    return items if len(items) <= count else rng.sample(items, count)


def flipped(rng, data, at):
    change = rng.choice([1 << rng.randrange(8), rng.randrange(1, 256)])
    return data[:at] + bytes([data[at] ^ change]) + data[at + 1 :]


def cuts(parts, rng, count):
    edges = {0, 7, 8, *(span.stop - 1 for span in parts.spans.values())}
    for length in sorted(edges | set(some(rng, range(len(parts.data)), 10 * count))):
        yield f"cut to {length}", parts.data[:length]
        yield f"cut to {length} and mended", parts.mended(parts.data[:length])


def flips(parts, rng, count):
    for at in [*some(rng, range(parts.body), count), *some(rng, range(len(parts.data)), count)]:
        yield f"byte {at}", flipped(rng, parts.data, at)


def mended_flips(parts, rng, count):
    places = [*some(rng, range(parts.body), 4 * count)]
    for span in parts.spans.values():
        places += some(rng, span, count // 40 + 1)
    for at in places:
        yield f"byte {at}", parts.mended(flipped(rng, parts.data, at))


def other_arrays(parts, rng, count):
    changes = []
    for name in sorted(parts.entries.keys() - {"checksum"}):
        own, width = parts.array(name), width_of(parts.entries[name])
        extremes = b"\x00", b"\xff", b"\x7f", b"\x80"
        contents = b"", own[:-width], own + own, rng.randbytes(len(own))
        changes += [(name, c) for c in (*contents, *(byte * len(own) for byte in extremes))]
    for name, content in some(rng, changes, count // 2):
        yield f"{name} as {len(content)} of {content[:4]}", parts.rebuilt(**{name: content})


def other_settings(parts, rng, count):
    text = parts.manifest
    values = "0", "-1", "1", "1e-30", "0.5", "17", "1000", "2147483648", "1e300", "null", "[]"
    changes = [(m, v) for m in re.finditer(r"(?<=[:,\[])-?\d[\d.e-]*", text) for v in values]
    for number, value in some(rng, changes, count // 2):
        before = text[: number.start()]
        yield before[-40:] + value, parts.rebuilt(before + value + text[number.end() :])


def other_networks(parts, rng, count):
    """Its plan and sizes lie in its last kilobytes, and its nodes in its first."""
    network, cells = parts.array("network"), parts.array("cells")
    ends = [*range(4000), *range(len(network) - 12_000, len(network))]
    for at in some(rng, ends, count):
        yield f"network byte {at}", parts.rebuilt(network=flipped(rng, network, at))
    for at in some(rng, range(len(network)), count // 4):
        yield f"network cut to {at}", parts.rebuilt(network=network[:at])
    for fill in 0, 255:
        yield f"cells of {fill}", parts.rebuilt(cells=bytes([fill]) * len(cells))


def other_trees(parts, rng, count):
    packed = parts.array("trees")
    onnx = zlib.decompress(packed)
    for at in some(rng, range(len(onnx)), count // 2):
        yield f"ONNX byte {at}", parts.rebuilt(trees=zlib.compress(flipped(rng, onnx, at)))
    for at in some(rng, range(len(onnx)), count // 8):
        yield f"ONNX cut to {at}", parts.rebuilt(trees=zlib.compress(onnx[:at]))
    for at in some(rng, range(len(packed)), count // 2):
        yield f"packed byte {at}", parts.rebuilt(trees=flipped(rng, packed, at))
    yield "a bomb", parts.rebuilt(trees=zlib.compress(bytes(10**7)))
