"""Whether a video file is all there, by the lengths that its container declares.

The number of frames cannot tell: a trim without re-encoding and a longer sound both inflate it.
OpenCV does not report these lengths, and PyAV's wheels are under the GPL, so they are read here.
"""

import os
from typing import BinaryIO

_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip", b"styp")
_MATROSKA, _ASF = b"\x1a\x45\xdf\xa3", b"\x30\x26\xb2\x75"


def is_cut_off(file: BinaryIO) -> bool:
    """False also for bare streams, such as H.264 and MPEG-TS, which declare no length."""
    size = file.seek(0, os.SEEK_END)
    start = _read(file, 0, 8)
    if start[4:] in _FIRST_BOXES:
        return _boxes_end(file, size) > size
    if start.startswith(b"RIFF"):
        return _chunks_end(file) > size
    if start.startswith(_MATROSKA):
        return _element_end(file, _element_end(file, 0)) > size
    if start.startswith(_ASF):
        header = int.from_bytes(_read(file, 16, 8), "little")
        return (
            header > size or header + int.from_bytes(_read(file, header + 16, 8), "little") > size
        )
    if start.startswith(b"FLV"):  # each tag is followed by its length
        last = int.from_bytes(_read(file, size - 4, 4))
        return last > size - 4 or int.from_bytes(_read(file, size - 3 - last, 3)) + 11 != last
    return False


def ends_in_zeros(file: BinaryIO) -> bool:
    """As does a copy or a download that was given its whole length and then broke off."""
    return not any(_read(file, max(0, file.seek(0, os.SEEK_END) - 4096), 4096))


def _read(file: BinaryIO, position: int, count: int) -> bytes:
    file.seek(position)
    return file.read(count)


def _boxes_end(file: BinaryIO, size: int) -> int:
    """MP4 and QuickTime. Only the film's own boxes count, since cameras append trailers."""
    position = end = 0
    while position + 8 <= size:
        head = _read(file, position, 16)
        length = int.from_bytes(head[8:] if head[:4] == b"\0\0\0\1" else head[:4])
        if length < 8:  # it runs to the end of the file
            break
        position += length
        if head[4:8] in (b"moov", b"moof", b"mdat"):
            end = position
    return end


def _chunks_end(file: BinaryIO) -> int:
    """AVI. A writer that cannot go back leaves all the bits of the length set."""
    end = 0
    while (head := _read(file, end + end % 2, 8))[:4] == b"RIFF" and head[4:] != b"\xff" * 4:
        end += end % 2 + 8 + int.from_bytes(head[4:], "little")
    return end


def _element_end(file: BinaryIO, position: int) -> int:
    """Matroska and WebM, whose header and segment each have a name of four bytes and a length."""
    head = _read(file, position + 4, 8).ljust(8, b"\0")
    width = min(8, 9 - head[0].bit_length())
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[:width]) & unknown
    return position + 4 + width + (0 if length == unknown else min(length, 1 << 40))
