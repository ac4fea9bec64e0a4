"""A decoded picture of any depth, with or without transparency, as a small opaque one of 8 bits.

Pillow's own conversion clips deep greys and drops alpha.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from placeprint.pictures.pixels import scaled, top_bits

_BAND_PIXELS = 1 << 21  # converted at a time, so that a huge photo is never held twice
_LIGHT_INK = 160
"""Artwork is mostly shown on white, so it gets a black ground only from this grey level on."""


def flattened(image: Image.Image, factor: int, mode: str) -> Image.Image:
    """The picture in `mode`, `factor` times smaller, on a ground that sets off its ink."""
    size = -(-image.width // factor), -(-image.height // factor)
    deep = image.mode[0] in "IF"
    brightest = max(_levels(rows).max() for _, rows in _bands(image, factor)) if deep else 0
    on_black, cover = Image.new(mode, size), None
    for corner, rows in _bands(image, factor):
        if image.mode.startswith("I;16"):
            rows = Image.fromarray(top_bits(np.asarray(rows), int(brightest)))
        elif deep:  # floats and 32-bit integers have no agreed range
            rows = Image.fromarray(scaled(_levels(rows), max(float(brightest), 1e-30)))
        elif image.mode == "LAB":
            rows = rows.getchannel("L")
        elif image.has_transparency_data:
            rows, cover = rows.convert("RGBA"), cover or Image.new("L", size)
            cover.paste(rows.getchannel("A").reduce(factor), corner)
            rows = Image.alpha_composite(Image.new("RGBA", rows.size, "black"), rows)
        on_black.paste(rows.convert(mode).reduce(factor), corner)
    if cover is None or _has_light_ink(on_black, cover):
        return on_black
    return ImageChops.add(on_black, ImageChops.invert(cover).convert(mode))


def _bands(image: Image.Image, factor: int) -> Iterator[tuple[tuple[int, int], Image.Image]]:
    """Runs of whole rows, each with its corner in the smaller picture."""
    band = factor * max(1, _BAND_PIXELS // (image.width * factor))
    for top in range(0, image.height, band):
        yield (0, top // factor), image.crop((0, top, image.width, min(top + band, image.height)))


def _levels(rows: Image.Image) -> NDArray[np.float32]:
    return np.nan_to_num(np.asarray(rows, np.float32), posinf=0, neginf=0)


def _has_light_ink(on_black: Image.Image, cover: Image.Image) -> bool:
    """Judged where it meets the ground: a light shape with a dark outline shows well on white."""
    beside_ground = np.asarray(ImageChops.invert(cover).filter(ImageFilter.BoxBlur(2)), np.float32)
    light, ink = (np.sum(beside_ground * np.asarray(p)) for p in (on_black.convert("L"), cover))
    return bool(255 * light > _LIGHT_INK * ink)
