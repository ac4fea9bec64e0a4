"""Whatever a caller passes as a picture, as 8-bit pixels that the core can read."""

import os
import sys
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from placeprint import _core
from placeprint.errors import ImageError
from placeprint.pictures.pixels import Frame, Pixels, scaled, top_bits

if TYPE_CHECKING:
    from placeprint.pictures.images import ImageFile

__all__ = ["Frame", "Picture", "PixelFormat", "Pixels", "as_frame", "is_file"]

Picture: TypeAlias = "ImageFile | NDArray[Any]"
PixelFormat: TypeAlias = Literal["rgb", "bgr", "yuv420", "yuyv", "uyvy"]

_SHAPES = "(height, width) for grey, (height, width, 3) for RGB or (height, width, 4) for RGBA"
_OVERSHOOT = 0.5
"""Sharpening and resampling leave floats a little outside 0 to 1. Further out is another scale."""


def is_file(image: Picture, format: PixelFormat) -> bool:
    """Whether it has to be decoded, rather than being pixels already."""
    return format in ("rgb", "bgr") and not isinstance(image, np.ndarray)


def as_frame(
    image: Picture,
    side: int,
    format: PixelFormat = "rgb",
    size: tuple[int, int] | None = None,
) -> Frame:
    """View a uint8 array in place, convert another, or decode a file at no less than `side`."""
    if format == "yuv420":
        return _array_frame(_leading_luma(image, size))
    if format in ("yuyv", "uyvy"):
        return _array_frame(_interleaved_luma(image, format, size))
    if format not in ("rgb", "bgr"):
        raise ImageError(
            f'format={format!r} is not known. Pass "rgb", "bgr", "yuv420", "yuyv" or "uyvy".'
        )
    if size is not None:
        raise ImageError(
            'size= goes with format="yuv420", "yuyv" or "uyvy" only. Leave it out, or pass both.'
        )
    if isinstance(image, np.ndarray):
        return _array_frame(image, format == "bgr")
    pillow = sys.modules.get("PIL.Image")
    if (
        isinstance(image, str | os.PathLike | bytes | bytearray | memoryview)
        or (pillow is not None and isinstance(image, pillow.Image))
        or hasattr(image, "read")
    ):
        from placeprint.pictures.images import read_image

        return read_image(image, side)
    raise ImageError(
        f"A {type(image).__name__} is not a picture. Pass a path, an open file, the bytes of an "
        "image file, a Pillow image or a NumPy array."
    )


def _array_frame(array: NDArray[Any], bgr: bool = False) -> Frame:
    shape = array.shape
    if len(shape) == 3 and shape[2] in (1, 3, 4):
        channels = 0 if shape[2] == 1 else slice(2, None, -1) if bgr else slice(3)
        array = array[:, :, channels]
    elif len(shape) == 3 and shape[2] == 2:
        raise ImageError(f'The array has shape {shape}. Pass format="yuyv" or "uyvy" with it.')
    elif len(shape) != 2:
        raise ImageError(f"The array has shape {shape}. Pass {_SHAPES}.")
    if array.size == 0:
        raise ImageError(f"The array has shape {shape}, so no pixels. Pass {_SHAPES}.")
    if max(shape) > _core.MAX_SIDE:
        raise ImageError(f"The array has a side over {_core.MAX_SIDE} pixels. Shrink it first.")
    return Frame(_eight_bits(array), (shape[1], shape[0]))


def _eight_bits(array: NDArray[Any]) -> Pixels:
    if array.dtype == np.uint8:
        return array
    if array.dtype.type is np.uint16:
        return top_bits(array, int(array.max()))
    if array.dtype.kind != "f":
        raise ImageError(
            f"The array holds {array.dtype}. Pass uint8, uint16 or floats from 0 to 1."
        )
    least, most = array.min(), array.max()
    if not -_OVERSHOOT <= least <= most <= 1 + _OVERSHOOT:
        raise ImageError(
            f"The floats run from {least:g} to {most:g}. Pass them from 0 to 1, or as uint8."
        )
    return scaled(array, 1)


def _leading_luma(buffer: object, size: tuple[int, int] | None) -> NDArray[Any]:
    """The Y plane that leads a YUV420 buffer (I420, NV12 or NV21), whose rows may be padded."""
    width, height = _checked_size(size, "yuv420")
    rows = height + (height + 1) // 2
    array = _in_rows(buffer, rows)
    if not (
        array.ndim == 2 and array.shape[0] in (rows, height * 3 // 2) and array.shape[1] >= width
    ):
        raise ImageError(
            f"A YUV420 frame of {width}×{height} is a uint8 array of {rows} rows of at least "
            f"{width} bytes, but this has shape {array.shape}. "
            "Pass the camera's whole buffer and its size."
        )
    return array[:height, :width]


def _interleaved_luma(buffer: object, format: str, size: tuple[int, int] | None) -> NDArray[Any]:
    """Every other byte of a YUV422 buffer, whose rows may be padded."""
    if size is None and isinstance(buffer, np.ndarray) and buffer.shape[2:] == (2,):
        size = buffer.shape[1], buffer.shape[0]
    width, height = _checked_size(size, format)
    array, first = _in_rows(buffer, height), format.index("y")
    luma = None
    if array.shape[2:] == (2,):
        luma = array[:, :width, first]
    elif array.ndim == 2:
        luma = array[:, first : 2 * width : 2]
    if luma is None or luma.shape != (height, width):
        raise ImageError(
            f"A {format.upper()} frame of {width}×{height} is a uint8 array of {height} rows of at "
            f"least {2 * width} bytes, but this has shape {array.shape}. "
            "Pass the camera's whole buffer and its size."
        )
    return np.ascontiguousarray(luma)  # the core reads packed rows far faster


def _checked_size(size: tuple[int, int] | None, format: str) -> tuple[int, int]:
    if not (
        isinstance(size, tuple | list)
        and len(size) == 2
        and all(isinstance(n, int | np.integer) and n > 0 for n in size)
    ):
        raise ImageError(f'format="{format}" needs the frame\'s size. Pass size=(width, height).')
    return int(size[0]), int(size[1])


def _in_rows(buffer: object, rows: int) -> NDArray[Any]:
    """A flat buffer, or the single row in which OpenCV gives one, cut into rows where it can be."""
    if isinstance(buffer, bytes | bytearray | memoryview):
        buffer = np.asarray(memoryview(buffer))
    if not isinstance(buffer, np.ndarray):
        raise ImageError(
            f"A {type(buffer).__name__} is not a camera's buffer. Pass bytes or a NumPy array."
        )
    if buffer.shape in ((buffer.size,), (1, buffer.size)) and buffer.size % rows == 0:
        return buffer.reshape(rows, buffer.size // rows)
    return buffer
