"""Whatever a caller passes as a picture, as a view of 8-bit pixels that the core can read."""

import os
import sys
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.errors import ImageError
from placeprint.pixels import Frame, Pixels

if TYPE_CHECKING:
    from placeprint.images import ImageFile

__all__ = ["Frame", "Picture", "PixelFormat", "Pixels", "as_frame", "is_file"]

Picture: TypeAlias = "ImageFile | NDArray[Any]"
PixelFormat: TypeAlias = Literal["rgb", "bgr", "yuv420"]

_SHAPES = "(height, width) for grey, (height, width, 3) for RGB or (height, width, 4) for RGBA"


def is_file(image: Picture, format: PixelFormat) -> bool:
    """Whether it has to be decoded, rather than being pixels already."""
    return format in ("rgb", "bgr") and not isinstance(image, np.ndarray)


def as_frame(
    image: Picture,
    side: int,
    format: PixelFormat = "rgb",
    size: tuple[int, int] | None = None,
) -> Frame:
    """View an array without copying it, or decode a file at no less than `side` pixels."""
    if format == "yuv420":
        return _luma_plane(image, size)
    if format not in ("rgb", "bgr"):
        raise ImageError(f'format={format!r} is not known. Pass "rgb", "bgr" or "yuv420".')
    if size is not None:
        raise ImageError('size= goes with format="yuv420" only. Leave it out, or pass both.')
    if isinstance(image, np.ndarray):
        return _array_frame(image, format == "bgr")
    pillow = sys.modules.get("PIL.Image")
    if isinstance(image, str | os.PathLike | bytes | bytearray | memoryview) or (
        pillow is not None and isinstance(image, pillow.Image)
    ):
        from placeprint.images import read_image

        return read_image(image, side)
    raise ImageError(
        f"A {type(image).__name__} is not a picture. Pass a path, the bytes of an image file, "
        "a Pillow image or a uint8 NumPy array."
    )


def _array_frame(pixels: Pixels, bgr: bool) -> Frame:
    if pixels.dtype != np.uint8:
        raise ImageError(f"The array holds {pixels.dtype}. Pass uint8 pixels, from 0 to 255.")
    shape = pixels.shape
    if len(shape) == 3 and shape[2] in (1, 3, 4):
        channels = 0 if shape[2] == 1 else slice(2, None, -1) if bgr else slice(3)
        pixels = pixels[:, :, channels]
    elif len(shape) != 2:
        raise ImageError(f"The array has shape {shape}. Pass {_SHAPES}.")
    if pixels.size == 0:
        raise ImageError(f"The array has shape {shape}, so no pixels. Pass {_SHAPES}.")
    if max(shape) > _core.MAX_SIDE:
        raise ImageError(f"The array has a side over {_core.MAX_SIDE} pixels. Shrink it first.")
    return Frame(pixels, (shape[1], shape[0]))


def _luma_plane(buffer: object, size: tuple[int, int] | None) -> Frame:
    """The Y plane that leads a YUV420 buffer (I420, NV12 or NV21), whose rows may be padded."""
    if not (
        isinstance(size, tuple | list)
        and len(size) == 2
        and all(isinstance(n, int | np.integer) and n > 0 for n in size)
    ):
        raise ImageError('format="yuv420" needs the frame\'s size. Pass size=(width, height).')
    width, height = size
    rows = height + (height + 1) // 2
    if isinstance(buffer, bytes | bytearray | memoryview):
        buffer = np.asarray(memoryview(buffer))
    if isinstance(buffer, np.ndarray) and buffer.ndim == 1 and buffer.size % rows == 0:
        buffer = buffer.reshape(rows, buffer.size // rows)
    if not (
        isinstance(buffer, np.ndarray)
        and buffer.ndim == 2
        and buffer.shape[0] in (rows, height * 3 // 2)
        and buffer.shape[1] >= width
    ):
        found = f"shape {buffer.shape}" if isinstance(buffer, np.ndarray) else type(buffer).__name__
        raise ImageError(
            f"A YUV420 frame of {width}×{height} is a uint8 array of {rows} rows of at least "
            f"{width} bytes, but this is {found}. Pass the camera's whole buffer and its size."
        )
    return _array_frame(buffer[:height, :width], bgr=False)
