"""One place's marks: from files' pixels and metres to those of the photos that a model stores."""

from collections.abc import Callable, Sequence

import numpy as np

from placeprint.errors import ImageError
from placeprint_trainer.engine import Homography
from placeprint_trainer.marking.links import Links
from placeprint_trainer.marking.wishes import Wishes, read_wishes
from placeprint_trainer.photos.intake import Place
from placeprint_trainer.photos.listing import PlaceFolder
from placeprint_trainer.photos.sources import Points
from placeprint_trainer.run.marks import Marks
from placeprint_trainer.selection.like_photos import Group
from placeprint_trainer.views.keypoints import PhotoFeatures

_REACH = 0.5
"""How far outside a stored photo, as a share of its size, a spot is still put on it."""


class Marker:
    def __init__(self, folders: Sequence[PlaceFolder], on_note: Callable[[str], None]) -> None:
        """Reads every place.toml, so that a mistake in one shows before the long work."""
        self._wishes = {folder.name: read_wishes(folder, on_note) for folder in folders}
        self._names = {path: folder.name_of(path) for folder in folders for path in folder.files}
        self.marked = {path for wishes in self._wishes.values() for path in wishes.photos()}

    def inputs(self, place: Place) -> object:
        """All that a place's marks depend on besides its photos."""
        wishes, name = self._wishes_of(place), self._names.__getitem__
        marked = [
            (name(path), *rest) for path, *rest in filter(None, (*wishes.spots, wishes.width))
        ]
        return [name(file.path) for file in place.files], marked

    def _wishes_of(self, place: Place) -> Wishes:
        return self._wishes.get(place.name, Wishes(None, [], None))

    def mark(
        self,
        place: Place,
        photos: Sequence[PhotoFeatures[np.int8]],
        groups: Sequence[Group],
        on_note: Callable[[str], None],
    ) -> Marks:
        """The model stores the first photo of each group."""
        wishes = self._wishes_of(place)
        names = [self._names[photo.path] if photo.path else "" for photo in photos]
        anchors = [group.photos[0] for group in groups]
        links = Links(photos, groups)
        pieces = {
            path: [n for n, photo in enumerate(photos) if photo.path == path]
            for path in wishes.photos()
        }
        for path in (path for path, own in pieces.items() if not own):
            raise ImageError(
                f"{wishes.toml}: marks {self._names[path]}, which was left out of training as "
                "damaged or a copy. Mark another of the place's photos."
            )

        spots, unlinked = [], set()
        for index, (path, x, y) in enumerate(wishes.spots):
            own = pieces[path]
            source = photos[own[0]].source
            if not (-0.5 <= x <= source.width and -0.5 <= y <= source.height):
                raise ImageError(
                    f"{wishes.toml}: spot {index + 1} lies at ({x}, {y}), outside {names[own[0]]}, "
                    f"which is {source.width:.0f} by {source.height:.0f} pixels. Move it."
                )
            found = _carry(np.array([[x, y]], np.float64), own, photos, anchors, links)
            unlinked |= {names[a] for n, a in enumerate(anchors) if n not in found and a not in own}
            spots += [
                [float(group), float(index), *at.tolist()]
                for group, at in found.items()
                if _off_centre(at, photos[anchors[group]].size) < 0.5 + _REACH
            ]
        if unlinked:
            on_note(
                f"{wishes.toml}: not every spot could be carried over to "
                f"{', '.join(sorted(unlinked))}. Add a photo from in between."
            )
        width = wishes.width
        planes = _planes(pieces[width[0]], width[1], photos, anchors, links) if width else {}
        return Marks(
            [_name(names[anchor], photos[anchor]) for anchor in anchors],
            [_map(photos[anchor]) for anchor in anchors],
            spots,
            [[group, *move.ravel().tolist()] for group, move in planes.items()],
        )


def _planes(
    pieces: Sequence[int],
    metres: float,
    photos: Sequence[PhotoFeatures[np.int8]],
    anchors: Sequence[int],
    links: Links,
) -> dict[int, Homography]:
    """From metres to each stored photo that a file of that width can be linked to."""
    own = {n: _from_metres(photos[n], metres) for n in pieces if not photos[n].source.half_field}
    planes = {group: own[anchor] for group, anchor in enumerate(anchors) if anchor in own}
    for piece, plane in own.items():
        if len(planes) < len(anchors):
            moves = links.homographies(piece)
            planes = {group: move @ plane for group, move in moves.items()} | planes
    return planes


def _carry(
    point: Points,
    pieces: Sequence[int],
    photos: Sequence[PhotoFeatures[np.int8]],
    anchors: Sequence[int],
    links: Links,
) -> dict[int, Points]:
    """A point of a file, (1, 2), in each stored photo. Its own pieces need no link."""
    own = {n: photos[n].source.into_picture(point, photos[n].size)[0] for n in pieces}
    own = {piece: at for piece, at in own.items() if np.isfinite(at).all()}
    found = {group: own[anchor] for group, anchor in enumerate(anchors) if anchor in own}
    if own and not set(anchors) <= set(pieces):
        best = min(own, key=lambda piece: _off_centre(own[piece], photos[piece].size))
        found = links.carry(best, own[best]) | found
    return found


def _off_centre(point: Points, size: tuple[int, int]) -> float:
    return float(np.abs(point / size - 0.5).max())


def _name(name: str, photo: PhotoFeatures[np.int8]) -> str:
    seconds = photo.source.seconds
    return name if seconds < 0 else f"{name}#t={seconds:.3f}"


def _map(photo: PhotoFeatures[np.int8]) -> list[float]:
    """A 360° photo has no edge, so there the view's own stands for it."""
    source = photo.source
    zooms, shifts = source.zooms_and_shifts(photo.size)
    edge = np.array([[0, 0], photo.size if source.half_field else (source.width, source.height)])
    corners = edge - 0.5 if source.half_field else (edge - 0.5) * zooms + shifts
    return [*np.column_stack([zooms, shifts]).ravel().tolist(), *corners.ravel().tolist()]


def _from_metres(photo: PhotoFeatures[np.int8], metres: float) -> Homography:
    source = photo.source
    zooms, shifts = source.zooms_and_shifts(photo.size)
    across, down = zooms * source.width / metres
    x, y = (np.array([source.width, source.height]) - 1) / 2 * zooms + shifts
    return np.array([[across, 0, x], [0, down, y], [0, 0, 1]])
