"""Keypoints kept in the run folder by the content of their file, so that each is found once."""

import contextlib
import hashlib
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from placeprint.errors import ImageError, cause
from placeprint.pictures.file_kinds import is_video
from placeprint.pictures.frames import Pixels
from placeprint_trainer.engine import View, without_overlay
from placeprint_trainer.photos.pieces import read_pieces
from placeprint_trainer.photos.sources import Source
from placeprint_trainer.photos.stills import read_stills
from placeprint_trainer.run.tensors import Tensors, keep_only, read_tensors, write_tensors
from placeprint_trainer.selection.library import starts_of
from placeprint_trainer.settings import Settings
from placeprint_trainer.views.keypoints import (
    RECIPE,
    SOURCE_SIDE,
    PhotoFeatures,
    extract_features,
)

_NO_OVERLAY = np.empty((0, 0), np.uint8)


@dataclass(frozen=True)
class PhotoFile:
    """A photo, or a video of several."""

    path: Path
    digest: str
    """SHA-256 of its content."""
    stamp: str
    """As `stamp_of` gave it before the content was read."""


def stamp_of(path: Path) -> str:
    """Changes whenever the file is written."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def identify(path: Path) -> PhotoFile:
    try:
        stamp = stamp_of(path)
        with path.open("rb") as file:
            return PhotoFile(path, hashlib.file_digest(file, "sha256").hexdigest(), stamp)
    except OSError as error:
        raise ImageError(f"{path}: cannot be opened ({cause(error)}). Check the file.") from error


class KeypointCache:
    def __init__(
        self, folder: Path, seed: int, settings: Settings, overlay: Pixels | None = None
    ) -> None:
        """`overlay` masks what is to be ignored in every photo."""
        self._folder = folder
        self._seed = seed
        self._settings = settings
        self.overlay = _NO_OVERLAY if overlay is None else overlay

    def fill(self, file: PhotoFile, views: int) -> bool:
        """See that the file's keypoints are here, with so many views. True if that took work."""
        with contextlib.suppress(OSError, ValueError):
            kept = read_tensors(self._path(file))
            if kept["views"][0] >= views and np.array_equal(
                kept.get("overlay", _NO_OVERLAY), self.overlay
            ):
                return False
        if is_video(file.path):
            pictures = read_stills(file.path, SOURCE_SIDE)
        else:
            pictures = read_pieces(file.path, SOURCE_SIDE)
        photos = [
            extract_features(
                without_overlay(pixels, self.overlay),
                views,
                [self._seed, int(file.digest[:15], 16), number],
                self._settings,
            )
            for number, (pixels, _) in enumerate(pictures)
        ]
        found = [view for photo in photos for view in (*photo.views, *photo.turning, photo.details)]
        arrays: Tensors = {
            "sizes": np.array([photo.size for photo in photos], np.int32),
            "sources": np.array([astuple(source) for _, source in pictures], np.float64),
            "views": np.array([views], np.int32),
            "overlay": self.overlay,
            "starts": starts_of([len(view.poses) for view in found]),
            "poses": np.concatenate([view.poses for view in found]),
            "descriptors": np.concatenate([view.descriptors for view in found]),
            "printed": np.concatenate([view.printed for view in found]),
        }
        for number, photo in enumerate(photos):
            arrays |= {f"edges.{number}": photo.edge_map, f"jpeg.{number}": photo.jpeg}
        write_tensors(self._path(file), arrays)
        return True

    def read(self, file: PhotoFile, views: int) -> list[PhotoFeatures[np.uint8]]:
        arrays = read_tensors(self._path(file), check=False)  # `fill` has checked it
        arrays["sightings"] = np.ones(len(arrays["poses"]), np.int32)
        found = map(
            View, *(np.split(arrays[name], arrays["starts"][1:-1]) for name in View._fields)
        )
        photos: list[PhotoFeatures[np.uint8]] = []
        for width, height in arrays["sizes"].tolist():
            upright, turning = (
                tuple(islice(found, 1 + arrays["views"][0]))[: 1 + views] for _ in range(2)
            )
            edge_map, jpeg = (arrays[f"{kind}.{len(photos)}"] for kind in ("edges", "jpeg"))
            source = Source(*arrays["sources"][len(photos)].tolist())
            photos.append(
                PhotoFeatures(
                    (width, height),
                    upright,
                    turning,
                    next(found),
                    edge_map,
                    jpeg,
                    source,
                    file.path,
                )
            )
        return photos

    def keep_only(self, files: Iterable[PhotoFile]) -> None:
        """Drop what came from photos that are gone, from other seeds and from cut-off writes."""
        keep_only(self._folder, ".keypoints", map(self._path, files))

    def _path(self, file: PhotoFile) -> Path:
        return self._folder / f"{file.digest[:40]}-{self._seed}-{RECIPE}.keypoints"
