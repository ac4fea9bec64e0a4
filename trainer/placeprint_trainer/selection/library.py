"""The keypoint library: each place's keypoints, and their packed form."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import (
    DIMENSIONS,
    KdTree,
    Matcher,
    Poses,
    Projected,
    pack_place,
    pack_tree,
)


@dataclass(frozen=True)
class PlaceKeypoints:
    descriptors: Projected
    poses: Poses
    photos: NDArray[np.uint8]
    """(n,): the row of `photo_sizes` in whose frame each pose lies."""
    photo_sizes: NDArray[np.integer]
    """(photos, 2): width and height."""
    traits: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    """(n,): each one's rarity in its photo, and whether it lies on print. Or none at all."""

    def __len__(self) -> int:
        return len(self.descriptors)

    def take(self, rows: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "PlaceKeypoints":
        return PlaceKeypoints(
            self.descriptors[rows],
            self.poses[rows],
            self.photos[rows],
            self.photo_sizes,
            self.traits[rows] if len(self.traits) else self.traits,
        )

    def followed_by(self, more: "PlaceKeypoints") -> "PlaceKeypoints":
        """Both lie in the same photos."""
        columns = ("descriptors", "poses", "photos", "traits")
        return replace(self, **{c: np.concatenate([vars(self)[c], vars(more)[c]]) for c in columns})


class PackedLibrary(NamedTuple):
    """Named as in the model file."""

    library: NDArray[np.uint8]
    library_splits: NDArray[np.int8]
    poses: NDArray[np.uint32]
    keypoint_photos: NDArray[np.uint8]
    place_blocks: NDArray[np.int32]
    place_photos: NDArray[np.int32]
    photo_sizes: NDArray[np.int16]
    traits: NDArray[np.uint8]
    turning_blocks: NDArray[np.int32]


def starts_of(counts: Sequence[int]) -> NDArray[np.int32]:
    """Where each run starts when runs of these lengths are laid end to end, and then the end."""
    return np.cumsum([0, *counts]).astype(np.int32)


def pack_library(
    places: Sequence[PlaceKeypoints], turning: Sequence[PlaceKeypoints] = ()
) -> PackedLibrary:
    """`turning` has each place's keypoints at their own angles, if the library holds those."""
    if not places:
        none = PlaceKeypoints(
            np.empty((0, DIMENSIONS), np.int8),
            np.empty((0, 4), np.float32),
            np.empty(0, np.uint8),
            np.empty((0, 2), np.int16),
        )
        return pack_library([none])._replace(place_blocks=starts_of([]), place_photos=starts_of([]))
    whole = map(PlaceKeypoints.followed_by, places, turning) if turning else places
    packed = (
        pack_place(own.descriptors, own.poses, own.photos, own.traits, len(upright))
        for own, upright in zip(whole, places, strict=True)
    )
    codes, splits, poses, photos, traits, turning_blocks = zip(*packed, strict=True)
    return PackedLibrary(
        np.concatenate(codes),
        np.concatenate(splits),
        np.concatenate(poses),
        np.concatenate(photos),
        starts_of([len(own) for own in codes]),
        starts_of([len(place.photo_sizes) for place in places]),
        np.concatenate([place.photo_sizes for place in places]).astype(np.int16),
        np.concatenate(traits),
        np.array(turning_blocks if any(turning_blocks) else [], np.int32),
    )


def rated(place: PlaceKeypoints, background: KdTree) -> PlaceKeypoints:
    """With rarities added to its traits. They are rated among all its keypoints, and so hold for
    a model of any size."""
    order, rarities = pack_tree(place.descriptors).order, np.zeros(len(place), np.uint8)
    rarities[order] = Matcher(pack_library([place]), background).rarities(0)
    return replace(place, traits=rarities | place.traits if len(place.traits) else rarities)
