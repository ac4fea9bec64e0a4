"""From the places' folders to keypoints in the cache, setting aside what cannot be used."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from placeprint.errors import ImageError
from placeprint.pictures.file_kinds import is_video
from placeprint.pictures.folders import left_out
from placeprint_trainer.parallel import Workers
from placeprint_trainer.photos.copies import find_copies
from placeprint_trainer.photos.listing import PlaceFolder
from placeprint_trainer.views.cache import KeypointCache, PhotoFile, identify
from placeprint_trainer.views.keypoints import PhotoFeatures, views_per_photo

_PHOTOS_IN_A_VIDEO = 8
"""What a video counts as, before it is read, when synthetic views are shared out."""


@dataclass(frozen=True)
class Place:
    name: str
    info: dict[str, Any]
    files: list[PhotoFile]
    """Those that are trained on."""
    held_back: list[PhotoFile]
    taught: Sequence[PhotoFeatures[np.uint8]] = ()
    added: dict[str, Any] = field(default_factory=dict)
    """Info from teaching and from GPS. It counts wherever `info` is silent."""

    @property
    def photo_count(self) -> int:
        filed = sum(_PHOTOS_IN_A_VIDEO if is_video(file.path) else 1 for file in self.files)
        return filed + len(self.taught)

    @property
    def views(self) -> int:
        """Synthetic views for each photo."""
        return views_per_photo(self.photo_count)

    def read(self, cache: KeypointCache) -> list[PhotoFeatures[np.uint8]]:
        views = self.views
        return [*(photo for file in self.files for photo in cache.read(file, views)), *self.taught]


@dataclass
class Intake:
    places: list[Place] = field(default_factory=list)
    files: list[PhotoFile] = field(default_factory=list)
    """Every file that could be opened, whether it is used or not."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Files that cannot be read, and why."""
    extracted: set[str] = field(default_factory=set)
    """The digests of files that were not in the cache."""
    loose: list[str] = field(default_factory=list)
    """Places that are one picture beside the folders of others."""


def take_in(
    folders: Sequence[PlaceFolder],
    cache: KeypointCache,
    holdout: float,
    seed: int,
    workers: Workers,
    on_skip: Callable[[str], None],
    marked: Set[Path] = frozenset(),
) -> Intake:
    """The `marked` files have spots on them, so they are never held back."""
    intake = Intake()

    def skip(path: Path, error: ImageError) -> None:
        intake.skipped[path] = str(error)
        on_skip(str(error))

    def try_identify(path: Path) -> PhotoFile | None:
        try:
            return identify(path)
        except ImageError as error:
            skip(path, error)
            return None

    def try_fill(job: tuple[PhotoFile, int]) -> None:
        try:
            if cache.fill(*job):
                intake.extracted.add(job[0].digest)
        except ImageError as error:
            skip(job[0].path, error)

    infos = {folder.name: folder.read_info() for folder in folders}
    paths = [path for folder in folders for path in folder.files]
    known = {file.path: file for file in workers.map("Reading files", try_identify, paths) if file}
    intake.files = list(known.values())
    # A damaged file changes how views are shared out, so go round again: the model is then the
    # very one that the folder gives without that file.
    stage, skipped = "Finding keypoints", -1
    while skipped != len(intake.skipped):
        skipped = len(intake.skipped)
        readable = [[known[p] for p in f.files if p not in intake.skipped] for f in folders]
        copies = _copies(folders, readable, workers)
        usable = [[file for file in files if file.path not in copies] for files in readable]
        intake.places = _split(folders, infos, usable, holdout, marked, np.random.default_rng(seed))
        jobs: dict[str, tuple[PhotoFile, int]] = {}
        for place in sorted(intake.places, key=lambda place: -place.views):
            views = place.views
            for file in (*place.files, *place.held_back):
                jobs.setdefault(file.digest, (file, views))
        workers.map(stage, try_fill, list(jobs.values()))
        stage = ""
    for path, reason in copies.items():
        on_skip(left_out(path, reason))
    if not all(folder.flat for folder in folders):
        flat = {folder.name for folder in folders if folder.flat}
        intake.loose = [place.name for place in intake.places if place.name in flat]
    return intake


def _copies(
    folders: Sequence[PlaceFolder], places: Sequence[list[PhotoFile]], workers: Workers
) -> dict[Path, str]:
    """Within each place's folder, and among all the loose files."""
    pairs = list(zip(folders, places, strict=True))
    groups = [(files, False) for folder, files in pairs if not folder.flat]
    groups.append(([file for folder, files in pairs if folder.flat for file in files], True))
    found = workers.map("", lambda group: find_copies(*group), groups)
    return {path: reason for copies in found for path, reason in copies.items()}


def _split(
    folders: Sequence[PlaceFolder],
    infos: dict[str, dict[str, Any]],
    usable: Sequence[list[PhotoFile]],
    holdout: float,
    marked: Set[Path],
    rng: np.random.Generator,
) -> list[Place]:
    """Hold back that share of whole files, but never a place's last. Copies count as one file."""
    places, owed = [], 0.5
    for folder, files in zip(folders, usable, strict=True):
        if not files and folder.flat and any(usable):  # its one picture has been named
            continue
        if not files:
            raise ImageError(
                f'{folder.files[0]}: cannot be read, which leaves the place "{folder.name}" with '
                "no usable photo. Add one, or remove the place."
            )
        # In order of content, so that renaming a photo changes nothing.
        distinct = sorted({f.digest: f for f in reversed(files)}.values(), key=lambda f: f.digest)
        owed += holdout * len(distinct) if len(distinct) > 1 else 0
        count = min(int(owed), len(distinct) - 1)
        owed -= count
        order = rng.permutation(len(distinct)).tolist()
        held = set([i for i in order if distinct[i].path not in marked][:count])
        kept = [file for i, file in enumerate(distinct) if i not in held]
        places.append(
            Place(folder.name, infos[folder.name], kept, [distinct[i] for i in sorted(held)])
        )
    return places
