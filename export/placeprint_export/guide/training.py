"""The guide's model and verdicts, made again only if photos or spots have changed."""

import base64
import contextlib
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from placeprint.capture.video import Video
from placeprint.errors import ImageError
from placeprint.pictures.file_kinds import is_video
from placeprint_export.memory import Memory, digest_of, release
from placeprint_export.site.pictures import card_picture, encoded
from placeprint_trainer.content.fields import spot_positions
from placeprint_trainer.photos.listing import PlaceFolder, list_places
from placeprint_trainer.verdicts.weaknesses import Measures
from placeprint_trainer.views.cache import PhotoFile, identify, stamp_of

if TYPE_CHECKING:
    from placeprint_trainer.parallel import Workers

MODEL = "guide.places"
_MEMORY = "guide-training.json"
_PICTURE_SIDE = 240

Working = Callable[[], contextlib.AbstractContextManager["Workers"]]
"""Called only if there is training to do, since even importing the trainer takes seconds."""


@dataclass(frozen=True)
class Exhibit:
    photos: str
    """A digest of what is in its files, whatever they are called."""
    files: list[str]
    """Those that were trained on, from the photo folder."""
    picture: str
    """A small JPEG of the first, in base64."""
    measures: Measures


@dataclass(frozen=True)
class Trained:
    exhibits: dict[str, Exhibit]
    notes: list[str]
    """On the files that were left out."""
    skipped: list[str]
    """Those of the notes that are on files which could not be read."""


def train_if_changed(photos: Path, run: Path, working: Working, fresh: bool) -> Trained:
    memory, notes = Memory(run / _MEMORY), list[str]()
    kept = memory.read()
    kept = kept if kept.get("release") == release() else {}
    places = list_places(photos, notes.append)
    files = {place.name: _identified(place, photos, kept.get("known", {})) for place in places}
    spots = {place.name: spot_positions(place.read_info()) for place in places}
    known = {_within(photos, f.path): [f.stamp, f.digest] for own in files.values() for f in own}
    source = digest_of([{name: digest for name, (_, digest) in known.items()}, spots])
    exhibits = {
        name: Exhibit(**values | {"measures": Measures(**values["measures"])})
        for name, values in kept.get("exhibits", {}).items()
    }
    model = run / MODEL
    now: dict[str, Any] = kept | {"release": release(), "source": source, "known": known}
    # A run that was interrupted may have replaced the model, and not the memory.
    if fresh or source != kept.get("source") or _digest_of_file(model) != kept.get("model"):
        with working() as workers:
            exhibits, said, now["skipped"] = _train(photos, run, files, exhibits, workers, fresh)
        now["model"] = _digest_of_file(model)
        now["notes"] = [note for note in said if note not in notes]
        now["exhibits"] = {name: asdict(exhibit) for name, exhibit in exhibits.items()}
    if now != kept:
        memory.write(now)
    return Trained(exhibits, notes + now["notes"], now["skipped"])


def _digest_of_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _identified(
    place: PlaceFolder, photos: Path, known: Mapping[str, Sequence[str]]
) -> list[PhotoFile]:
    """A file is read only if it was written since. One that cannot be opened gets no digest."""
    files = []
    for path in place.files:
        stamp, digest = known.get(_within(photos, path), ("", ""))
        try:
            files.append(
                PhotoFile(path, digest, stamp) if stamp == stamp_of(path) else identify(path)
            )
        except (ImageError, OSError):
            files.append(PhotoFile(path, "", ""))
    return files


def _within(photos: Path, path: Path) -> str:
    return path.relative_to(photos).as_posix()


def _train(
    photos: Path,
    run: Path,
    files: Mapping[str, Sequence[PhotoFile]],
    earlier: Mapping[str, Exhibit],
    workers: "Workers",
    fresh: bool,
) -> tuple[dict[str, Exhibit], list[str], list[str]]:
    """The exhibits, and the training's notes and skipped files."""
    from placeprint_export.exporting import export_model
    from placeprint_trainer.options import Options
    from placeprint_trainer.training import train
    from placeprint_trainer.verdicts.measuring import measure_places, trained_files

    options = Options(fresh=fresh)
    report = train(photos, run, options, workers)
    (run / MODEL).unlink(missing_ok=True)  # the export would keep one that is damaged
    places = export_model(run, run / MODEL).places
    used = {place: trained_files(run, options.seed, files.get(place, ())) for place in places}
    if not all(used.values()):
        raise ImageError(f"{photos}: changed while it was trained on. Run the command again.")
    digests = {p: digest_of(sorted({file.digest for file in own})) for p, own in used.items()}
    names = {p: [_within(photos, file.path) for file in own] for p, own in used.items()}
    same = {
        p: e for p, e in earlier.items() if (e.photos, e.files) == (digests.get(p), names.get(p))
    }
    known = {place: exhibit.measures for place, exhibit in same.items()}
    measures = measure_places(run, options.seed, used, known, workers)

    def exhibit(place: str) -> Exhibit:
        picture = same[place].picture if place in same else _picture(used[place][0].path)
        return Exhibit(digests[place], names[place], picture, measures[place])

    exhibits = dict(zip(places, workers.map("", exhibit, places), strict=True))
    return exhibits, report.notes, report.skipped


def _picture(path: Path) -> str:
    picture = Image.fromarray(next(iter(Video(path)))[1]) if is_video(path) else card_picture(path)
    picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE), Image.Resampling.LANCZOS)
    return base64.b64encode(encoded(picture, "JPEG")).decode()
