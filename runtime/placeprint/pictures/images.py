"""Image files, read by Pillow into upright grey pixels."""

import contextlib
import io
import math
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from placeprint.errors import RAW_FILE, ImageError, cause
from placeprint.pictures.flattening import flattened
from placeprint.pictures.pixels import Frame, top_bits

ImageFile: TypeAlias = (
    str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image.Image
)

# Pillow knows more formats, but some of those hand the file to another program.
_FORMATS = ["JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "AVIF", "JPEG2000"]
try:
    from pillow_heif import register_heif_opener
except ImportError:
    _WAY_OUT = 'Save it as JPEG or PNG. HEIC needs the "heic" extra: pip install ".[heic]"'
else:
    register_heif_opener(thumbnails=False)
    _FORMATS.append("HEIF")
    _WAY_OUT = "Save it as JPEG, PNG, WebP, TIFF, BMP, AVIF or HEIC."

_NOT_READ = {b"\xff\x0a": "JPEG XL", b"\0\0\0\x0cJXL ": "JPEG XL", b"%PDF": "PDF", b"%!PS": "EPS"}
_JPEG_END = b"\xff\xd9"
_JPEG_FILLING = b"".join(bytes([*range(37, 250, 3), 0xFF, restart]) for restart in range(208, 216))
"""Filler for a cut JPEG: arbitrary picture data, with every restart marker that a decoder may
expect next."""


def read_image(source: ImageFile, side: int) -> Frame:
    """Upright grey pixels whose long side is under twice `side`, and not shrunk below it."""
    picture, size = open_upright(source, side, "L")
    return Frame(np.asarray(picture), size)


def open_upright(source: ImageFile, side: int, mode: str) -> tuple[Image.Image, tuple[int, int]]:
    """The picture in `mode`, shrunk as by `read_image`, and its full upright size."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    name = os.fspath(name) if isinstance(name, str | os.PathLike) else "The image"
    try:
        if isinstance(source, Image.Image):
            return _upright(source, source.size, _orientation(source), side, mode)
        with _opened(source, name) as file:
            return _decoded(file, name, side, mode)
    except ImageError:
        raise
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6
        raise ImageError(f"{name}: has over {limit:.0f} megapixels. Shrink the photo.") from error
    except MemoryError as error:
        raise ImageError(f"{name}: needs more memory than is free. Shrink the photo.") from error
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise ImageError(f"{name}: cannot be opened ({cause(error)}). Check the path.") from error
    except Exception as error:  # each of Pillow's decoders has its own way of failing
        raise ImageError(
            f"{name}: is damaged ({cause(error)}). Copy it again from the camera, or remove it."
        ) from error


def is_picture(path: Path) -> bool:
    """Whether Pillow knows the file's header, whatever its name."""
    try:
        Image.open(path, formats=_FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except Exception:  # a note that starts with "BM" gets as far as the BMP reader
        return False
    return True


def stored_size(path: Path) -> tuple[int, int] | None:
    """Width and height from the header, if it can be read."""
    with contextlib.suppress(Exception), Image.open(path, formats=_FORMATS) as image:
        return image.size
    return None


def gps_tags(path: Path) -> dict[str, Any]:
    """By their EXIF names. Empty, if they cannot be read."""
    with contextlib.suppress(Exception), Image.open(path, formats=_FORMATS) as image:
        tags = image.getexif().get_ifd(ExifTags.IFD.GPSInfo)
        return {ExifTags.GPSTAGS.get(tag, ""): value for tag, value in tags.items()}
    return {}


@contextlib.contextmanager
def _opened(source: ImageFile, name: str) -> Iterator[IO[bytes]]:
    """A file that can be read from its start again. The caller's own is left open."""
    assert not isinstance(source, Image.Image)
    with contextlib.ExitStack() as stack:
        # Given a path, Pillow maps an uncompressed TIFF, and then scrambles one that is turned.
        if isinstance(source, str | os.PathLike):
            source = stack.enter_context(Path(source).open("rb"))
        elif isinstance(source, bytes | bytearray | memoryview):
            source = io.BytesIO(source)
        if getattr(source, "closed", False) or isinstance(source, io.TextIOBase):
            raise ImageError(f'{name}: is closed, or open as text. Open it with mode "rb".')
        seekable = hasattr(source, "seekable") and source.seekable()
        yield source if seekable else io.BytesIO(source.read())


def _decoded(
    file: IO[bytes], name: str, side: int, mode: str
) -> tuple[Image.Image, tuple[int, int]]:
    try:
        image = Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError as error:
        start = _content(file, 8)
        known = (
            f"{kind}, which is not read" for s, kind in _NOT_READ.items() if start.startswith(s)
        )
        what = next(known, "not a picture that can be read")
        raise ImageError(f"{name}: is {what}. {_WAY_OUT}") from error
    with image:
        if _is_raw(image, file):
            raise ImageError(f"{name}: {RAW_FILE}")
        deep = image.format in ("PNG", "TIFF") and ";16" in str(image.tile[:1])
        stored = image.size
        wanted = (
            math.ceil(stored[0] * side / max(stored)),
            math.ceil(stored[1] * side / max(stored)),
        )
        # A progressive JPEG may stop within its colour, which a grey draft would never show.
        drafted = image.draft(None if image.info.get("progressive") else mode, wanted)
        image.load()
        if image.format in ("JPEG", "MPO") and _stops_short(image, file, wanted):
            raise ValueError("the picture stops before its end")
        whole = _with_low_bits(image, file) if deep and image.mode in ("RGB", "RGBA") else image
        return _upright(whole, stored if drafted else image.size, _orientation(image), side, mode)


def _content(file: IO[bytes], count: int = -1) -> bytes:
    file.seek(0)
    return file.read(count)


def _is_raw(image: Image.Image, file: IO[bytes]) -> bool:
    """Most raw files are TIFFs whose first picture is a preview."""
    return isinstance(image, TiffImagePlugin.TiffImageFile) and (
        ExifTags.Base.DNGVersion in image.tag_v2
        or (
            image.tag_v2.get(ExifTags.Base.NewSubfileType) == 1
            and ExifTags.Base.SubIFDs in image.tag_v2
        )
        or _content(file, 10)[8:] == b"CR"
    )


def _stops_short(image: Image.Image, file: IO[bytes], wanted: tuple[int, int]) -> bool:
    """Whether a JPEG was cut and then closed, which its decoder hides with grey or with blur.

    More data before the end marker changes the picture only if some was missing.
    """
    corner = np.asarray(image.crop((image.width - 1, image.height - 1, *image.size)), int)
    if np.abs(corner - 128).max() > 2 and not image.info.get("progressive"):
        return False
    head, end, tail = _content(file).rpartition(_JPEG_END)
    if not end:
        return False
    filled = io.BytesIO(head.rstrip(b"\xff") + _JPEG_FILLING + end + tail)
    with Image.open(filled, formats=["JPEG"]) as other:
        other.draft(image.mode, wanted)
        return other.tobytes() != image.tobytes()


def _with_low_bits(image: Image.Image, file: IO[bytes]) -> Image.Image:
    """Pillow keeps only the top byte of 16-bit colour, which is next to empty if 10 are in use."""
    if np.max(image.getextrema()[:3]) >= 64:
        return image
    from placeprint.pictures.opencv import cv2

    levels = cv2.imdecode(np.frombuffer(_content(file), np.uint8), cv2.IMREAD_UNCHANGED)
    if levels is None:
        raise ValueError("its 16-bit colour cannot be decoded")
    colour = np.atleast_3d(levels)[:, :, :3][:, :, ::-1]
    picture = Image.fromarray(top_bits(colour, int(colour.max())))
    if image.mode == "RGBA":
        picture.putalpha(Image.fromarray(top_bits(levels[:, :, 3], int(levels[:, :, 3].max()))))
    return picture


def _orientation(image: Image.Image) -> int:
    image.load()  # which turns a TIFF, and takes its tag away
    with contextlib.suppress(SyntaxError, ValueError, struct.error):  # whole pixels, broken EXIF
        orientation: int = image.getexif().get(ExifTags.Base.Orientation, 1)
        return orientation
    return 1


def _upright(
    image: Image.Image, size: tuple[int, int], orientation: int, side: int, mode: str
) -> tuple[Image.Image, tuple[int, int]]:
    if 0 in image.size:
        raise ValueError("it has no pixels")
    small = flattened(image, max(1, max(image.size) // side), mode)
    small.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(small, in_place=True)
    return small, (size[1], size[0]) if orientation in (5, 6, 7, 8) else size
