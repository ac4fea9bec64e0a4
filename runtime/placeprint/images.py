"""Image files, read by Pillow into upright grey pixels."""

import contextlib
import io
import math
import os
import struct
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from placeprint.errors import ImageError, cause
from placeprint.pixels import Frame

ImageFile: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image

# Pillow knows more formats, but some of those hand the file to another program.
_FORMATS = ["JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP", "TIFF", "AVIF"]
try:
    from pillow_heif import register_heif_opener
except ImportError:
    _WAY_OUT = 'Save it as JPEG or PNG. HEIC needs the "heic" extra: pip install ".[heic]"'
else:
    register_heif_opener(thumbnails=False)
    _FORMATS.append("HEIF")
    _WAY_OUT = "Save it as JPEG, PNG, WebP, TIFF, BMP, AVIF or HEIC."

_BAND_PIXELS = 1 << 21  # converted at a time, so that a huge photo is never held twice


def read_image(source: ImageFile, side: int) -> Frame:
    """Upright grey pixels whose long side is under twice `side`, and not shrunk below it."""
    picture, size = open_upright(source, side, "L")
    return Frame(np.asarray(picture), size)


def open_upright(source: ImageFile, side: int, mode: str) -> tuple[Image.Image, tuple[int, int]]:
    """The picture in `mode`, shrunk as by `read_image`, and its full upright size."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "The image"
    try:
        if isinstance(source, Image.Image):
            return _upright(source, source.size, side, mode)
        # Given a path, Pillow maps an uncompressed TIFF, and then scrambles one that is turned.
        with (
            Path(source).open("rb")
            if isinstance(source, str | os.PathLike)
            else io.BytesIO(source) as file,
            Image.open(file, formats=_FORMATS) as image,
        ):
            stored = image.size
            wanted = tuple(math.ceil(n * side / max(stored)) for n in stored)
            drafted = image.draft(mode, (wanted[0], wanted[1]))
            image.load()
            return _upright(image, stored if drafted else image.size, side, mode)
    except Image.DecompressionBombError as error:
        limit = 2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6
        raise ImageError(f"{name}: has over {limit:.0f} megapixels. Shrink the photo.") from error
    except UnidentifiedImageError as error:
        raise ImageError(f"{name}: is not a picture that can be read. {_WAY_OUT}") from error
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise ImageError(f"{name}: cannot be opened ({cause(error)}). Check the path.") from error
    except Exception as error:  # each of Pillow's decoders has its own way of failing
        raise ImageError(
            f"{name}: is damaged ({cause(error)}). Copy it again from the camera, or remove it."
        ) from error


def _upright(
    image: Image.Image, size: tuple[int, int], side: int, mode: str
) -> tuple[Image.Image, tuple[int, int]]:
    if 0 in image.size:
        raise ValueError("it has no pixels")
    factor = max(1, max(image.size) // side)
    small = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    # Floats and 32-bit integers have no agreed range, so their own brightest pixel is white.
    white = np.max(image.getextrema()) if image.mode in ("F", "I") else 65535
    band = factor * max(1, _BAND_PIXELS // (image.width * factor))
    for top in range(0, image.height, band):
        rows = image.crop((0, top, image.width, min(top + band, image.height)))
        small.paste(_opaque(rows, white).convert(mode).reduce(factor), (0, top // factor))

    orientation = 1
    with contextlib.suppress(SyntaxError, ValueError, struct.error):  # whole pixels, broken EXIF
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    small.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(small, in_place=True)
    return small, (size[1], size[0]) if orientation in (5, 6, 7, 8) else size


def _opaque(image: Image.Image, white: float) -> Image.Image:
    """8 bits a channel, over white: Pillow's own conversion clips deep greys and drops alpha."""
    if image.mode[0] in "IF":
        levels = np.nan_to_num(np.asarray(image, np.float32)) * (255 / (white or 1))
        return Image.fromarray(np.rint(levels).clip(0, 255).astype(np.uint8))
    if image.mode == "LAB":
        return image.getchannel("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image


def is_picture(path: Path) -> bool:
    """Whether Pillow knows the file's header, whatever its name."""
    try:
        Image.open(path, formats=_FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except Exception:  # a note that starts with "BM" gets as far as the BMP reader
        return False
    return True
