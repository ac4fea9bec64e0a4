"""Sorting a photo folder's files into photos, videos, system clutter, and others to report."""

import re
from pathlib import Path

from placeprint.errors import RAW_FILE

# A file with one of these endings is meant as a photo, so it is an error if it cannot be read.
_PHOTO_ENDINGS = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp",
                  ".gif", ".avif", ".heic", ".heif", ".hif", ".jp2", ".j2k", ".jpf", ".jpx",
                  ".jxl"}  # fmt: skip
_VIDEO_ENDINGS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".3gp", ".3g2", ".mpg", ".mpeg",
                  ".mts", ".m2ts", ".ts", ".wmv", ".flv", ".ogv", ".h264", ".264", ".h265", ".265",
                  ".hevc", ".mjpeg", ".mjpg"}  # fmt: skip
# Many of these would open, but only as the small preview that they carry.
_RAW_ENDINGS = {".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".orf",
                ".pef", ".rw2", ".rwl", ".srw", ".raf", ".raw", ".3fr", ".fff", ".iiq", ".erf",
                ".kdc", ".dcr", ".mef", ".mos", ".mrw", ".x3f", ".gpr"}  # fmt: skip
_DOCUMENT_ENDINGS = {".pdf", ".eps", ".ps", ".ai", ".svg", ".psd", ".xcf", ".wmf", ".emf"}
_SIDECAR_ENDINGS = {".xmp", ".aae", ".thm", ".lrv", ".lrf", ".pp3", ".dop", ".modd", ".moff"}
_SYSTEM_NAMES = {"__macosx", "@eadir", "$recycle.bin", "system volume information", "lost+found",
                 "thumbs.db", "ehthumbs.db", "desktop.ini", "picasa.ini", "icon\r"}  # fmt: skip


def is_video(path: Path) -> bool:
    return path.suffix.lower() in _VIDEO_ENDINGS


def is_named_as_photo(path: Path) -> bool:
    return path.suffix.lower() in _PHOTO_ENDINGS


def is_photo(path: Path) -> bool:
    """By its ending or else its content. A broken link counts, so that it is reported."""
    from placeprint.pictures.images import is_picture

    if is_named_as_photo(path) or not path.exists():
        return True
    return path.suffix.lower() not in _RAW_ENDINGS | _VIDEO_ENDINGS and is_picture(path)


def is_clutter(path: Path) -> bool:
    """Whether a system, a camera or a photo program left it, with no picture of its own."""
    name = path.name.lower()
    if name.startswith((".", "~$")) or name in _SYSTEM_NAMES:
        return True
    about_a_photo = re.fullmatch(r".+?(\.\w+)(\.supp[\w-]*)?(\(\d+\))?\.json", name)
    sidecar = path.suffix.lower() in _SIDECAR_ENDINGS or (
        about_a_photo is not None and about_a_photo[1] in _PHOTO_ENDINGS | _VIDEO_ENDINGS
    )
    return sidecar and not path.is_dir()


def why_no_photo(path: Path) -> str:
    ending = path.suffix.lower()
    if ending in _RAW_ENDINGS:
        return RAW_FILE
    if ending in _DOCUMENT_ENDINGS:
        return "is a document or a drawing. Export it as PNG to use it."
    if ending in _VIDEO_ENDINGS:
        return "is a video. Only `train` and `watch` read those."
    return "is not a photo or a video that can be read."
