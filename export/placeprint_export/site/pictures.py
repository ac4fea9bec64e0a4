"""Pictures for the site: upright, in sRGB, resized, and made anew from their pixels alone."""

import contextlib
import io
from pathlib import Path

from PIL import Image, ImageCms, ImageDraw, ImageOps, ImageStat

from placeprint.errors import ImageError
from placeprint.pictures.images import open_upright
from placeprint_export.site.theme import WHITE, Colour, ink_on

CARD_SIDE, THUMBNAIL_SIDE, LOGO_SIDE = 1280, 192, 512
_DARK_GROUND = (0x22, 0x25, 0x29)


def card_picture(path: Path) -> Image.Image:
    picture, _ = open_upright(path, CARD_SIDE, "RGB")
    picture.thumbnail((CARD_SIDE, CARD_SIDE), Image.Resampling.LANCZOS)
    with Image.open(path) as stored:
        profile = stored.info.get("icc_profile")
    # A grey or CMYK profile does not fit the pixels any longer, and is refused.
    with contextlib.suppress(ImageCms.PyCMSError):
        if profile:
            srgb = ImageCms.createProfile("sRGB")
            ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, inPlace=True)
    return picture


def thumbnail(picture: Image.Image) -> Image.Image:
    return ImageOps.fit(picture, (THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)


def transparent_picture(path: Path, side: int) -> Image.Image:
    if path.suffix.lower() == ".svg":
        raise ImageError(f"{path}: is a drawing, which could hold scripts. Save it as PNG.")
    picture = card_picture(path).convert("RGBA")
    with Image.open(path) as stored:
        if stored.has_transparency_data:
            picture = ImageOps.exif_transpose(stored).convert("RGBA")
    picture.thumbnail((side, side), Image.Resampling.LANCZOS)
    return picture


def logo_picture(path: Path) -> Image.Image:
    """A see-through logo gets a ground that it shows on, in light and dark mode alike."""
    logo = transparent_picture(path, LOGO_SIDE)
    alpha = logo.getchannel("A")
    if alpha.getextrema()[0] == 255:
        return logo.convert("RGB")
    pale = alpha.getbbox() and ImageStat.Stat(logo.convert("L"), alpha).mean[0] > 200
    margin = min(logo.size) // 6
    size = logo.width + 2 * margin, logo.height + 2 * margin
    ground = Image.new("RGB", size, _DARK_GROUND if pale else WHITE)
    ground.paste(logo, (margin, margin), logo)
    return ground


def icon(logo: Image.Image | None, accent: Colour, side: int) -> Image.Image:
    """The logo on a square, or else a map pin, drawn large and shrunk to smooth it."""
    if logo:
        return ImageOps.pad(logo, (side, side), Image.Resampling.LANCZOS, logo.getpixel((0, 0)))  # type: ignore[arg-type]
    picture = Image.new("RGB", (1024, 1024), accent)
    pen = ImageDraw.Draw(picture)
    pen.circle((512, 430), 210, ink_on(accent))
    pen.polygon([(335, 543), (689, 543), (512, 820)], ink_on(accent))
    pen.circle((512, 430), 85, accent)
    return picture.resize((side, side), Image.Resampling.LANCZOS)


def encoded(picture: Image.Image, kind: str) -> bytes:
    """As "JPEG" or "PNG", with no metadata."""
    picture.info.clear()
    file = io.BytesIO()
    picture.save(file, kind, quality=82, progressive=True)
    return file.getvalue()
