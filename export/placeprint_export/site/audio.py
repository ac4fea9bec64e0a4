"""Audio for the site: the sound as it was recorded, without its tags."""

import struct
from collections.abc import Iterator
from pathlib import Path

from placeprint.errors import ContentError
from placeprint_export.site.hosts import MAX_FILE_BYTES

_MP4_CONTAINERS = {b"moov", b"trak", b"mdia"}
_MP4_TAGS = {b"udta", b"meta", b"uuid", b"free", b"skip"}
_MP4_DATED = {b"mvhd", b"tkhd", b"mdhd"}


def clean_audio(path: Path) -> tuple[bytes, str]:
    """The bytes to publish, and their ending. The kind is told by content."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ContentError(
            f"{path}: is over {MAX_FILE_BYTES >> 20} MiB, which some hosts refuse. "
            "Save it as a smaller MP3."
        )
    data = path.read_bytes()
    try:
        if data[:4] == b"RIFF" and data[8:12] == b"WAVE":
            return _wav(data), ".wav"
        if data[4:8] == b"ftyp" and (sound := _m4a(bytearray(data))):
            return sound, ".m4a"
        if _is_mp3_frame(frames := _without_mp3_tags(data)):
            return frames, ".mp3"
    except (KeyError, IndexError, ValueError, RecursionError, struct.error) as error:
        raise ContentError(f"{path}: is damaged or cut off. Copy it again.") from error
    raise ContentError(f"{path}: is not audio that every phone plays. Save it as MP3, M4A or WAV.")


def _is_mp3_frame(data: bytes) -> bool:
    """Eleven bits of sync, and layer III."""
    return len(data) > 4 and data[0] == 0xFF and data[1] & 0xE6 == 0xE2


def _without_mp3_tags(data: bytes) -> bytes:
    """ID3v2 comes before the frames. APE and ID3v1 come after them."""
    while data[:3] == b"ID3":
        size = sum(byte << shift for byte, shift in zip(data[6:10], (21, 14, 7, 0), strict=True))
        data = data[size + (20 if data[5] & 0x10 else 10) :].lstrip(b"\0")
    while True:
        if data[-128:-125] == b"TAG":
            data = data[:-128]
        elif data[-32:-24] == b"APETAGEX":
            size, _, flags = struct.unpack("<III", data[-20:-8])
            data = data[: -max(size, 32) - (32 if flags >> 31 else 0)]
        else:
            return data


def _wav(data: bytes) -> bytes:
    chunks, at = {}, 12
    while at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        chunks[name] = data[at + 8 : at + 8 + size]
        if name == b"data" and len(chunks[name]) < size < 0x7FFF0000:  # a stream gives no true size
            raise ValueError("cut off")
        at += 8 + size + size % 2
    kept = [b"fmt ", *([b"fact"] if b"fact" in chunks else []), b"data"]
    body = b"".join(
        struct.pack("<4sI", name, len(chunks[name])) + chunks[name] + bytes(len(chunks[name]) % 2)
        for name in kept
    )
    return struct.pack("<4sI4s", b"RIFF", 4 + len(body), b"WAVE") + body


def _m4a(data: bytearray) -> bytes | None:
    """None for a film. Tags are blanked where they lie, since the sound is found by offset."""
    seen = set()
    for name, box, start, end in _boxes(data, 0, len(data)):
        seen.add(bytes(data[start + 8 : start + 12]) if name == b"hdlr" else name)
        if name in _MP4_TAGS:
            data[box + 4 : box + 8], data[start:end] = b"free", bytes(end - start)
        elif name in _MP4_DATED:
            dates = 16 if data[start] else 8
            data[start + 4 : start + 4 + dates] = bytes(dates)
    if b"vide" in seen:
        return None
    if not {b"soun", b"mdat"} <= seen:
        raise ValueError("no sound")
    return bytes(data)


def _boxes(data: bytearray, at: int, end: int) -> Iterator[tuple[bytes, int, int, int]]:
    """Each box's name, its offset, and the start and end of its content."""
    while at + 8 <= end:
        size, name = struct.unpack_from(">I4s", data, at)
        start = at + 8
        if size == 1:
            (size,), start = struct.unpack_from(">Q", data, start), start + 8
        stop = at + size if size else end
        if not start <= stop <= end:
            raise ValueError("cut off")
        yield name, at, start, stop
        if name in _MP4_CONTAINERS:
            yield from _boxes(data, start, stop)
        at = stop
