"""How a model differs from the photo folder that it is published with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from placeprint.errors import ImageError
from placeprint.pictures.folders import places_in
from placeprint_export.site.model_files import ModelFiles
from placeprint_export.site.remarks import Remarks, quoted
from placeprint_trainer.content.files import QUIETLY, without_guide
from placeprint_trainer.content.names import Finder, Names
from placeprint_trainer.content.sources import place_folder


@dataclass(frozen=True)
class Collection:
    """What is in the photo folder now."""

    photos: Mapping[str, Sequence[Path]] = field(default_factory=dict)
    """The training files of the model's places."""
    untrained: Sequence[str] = ()
    """Places that the model lacks."""
    removed: Sequence[str] = ()
    """Places that only the model has."""


def compare(model: Path, files: ModelFiles, finder: Finder, remarks: Remarks) -> Collection:
    """Tells the owner of each difference. A folder of texts alone has none."""
    try:
        present = places_in(finder.root, without_guide(finder.root, QUIETLY))
    except ImageError as error:
        remarks.fault(str(error))
        return Collection()
    names, present = Names(files.info), {name: own for name, own in present.items() if own}
    photos = {place: own for name, own in present.items() if (place := names.find(name))}
    untrained = [name for name in present if names.find(name) is None]
    if any(present[name][0].parent == finder.root for name in untrained):
        copies = _loose_copies(present, finder.root)
        untrained = [name for name in untrained if not copies.issuperset(present[name])]
    if not photos:
        if untrained:
            remarks.note(
                f"{finder.root}: has photos of none of the places in {model}, "
                f"but of {quoted(untrained)}. If those are places, train and export again."
            )
        return Collection(untrained=untrained)
    removed = [
        place
        for place in files.info
        if not (place in photos or place in files.taught)
        and place_folder(finder, place) == finder.root
    ]
    differences = {
        "New, and not in the guide": untrained,
        "Removed, and now off display": removed,
    }
    exported = model.stat().st_mtime
    later = [place for place, own in photos.items() if max(map(_saved, own)) > exported]
    if told := [
        f"{what}: {quoted(places)}."
        for what, places in (differences | {"With photos saved since": later}).items()
        if places
    ]:
        (remarks.fault if untrained or removed else remarks.note)(
            f"{model}: is older than {finder.root}. {' '.join(told)} "
            "Train and export again, or let `placeprint guide` do it all."
        )
    return Collection(photos, untrained, removed)


def _saved(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else 0


def _loose_copies(present: Mapping[str, Sequence[Path]], root: Path) -> set[Path]:
    """Thumbnails and the like, which training leaves out."""
    from placeprint_trainer.photos.copies import find_copies
    from placeprint_trainer.views.cache import PhotoFile

    loose = [path for own in present.values() for path in own if path.parent == root]
    return set(find_copies([PhotoFile(path, "", "") for path in loose], flat=True))
