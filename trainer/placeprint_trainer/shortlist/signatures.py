"""Signatures: for each word of the codebook, the signs of the summed residuals of its keypoints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import Projected, References, Signature, similarities
from placeprint_trainer.engine import baselines as baselines_of
from placeprint_trainer.parallel import Workers
from placeprint_trainer.selection.like_photos import Group
from placeprint_trainer.views.keypoints import PhotoFeatures

MAX_SIGNATURES = 16
"""Of a place. Each costs as much as a hundred keypoints."""
_LOOK_ALIKES = 4


def place_signatures(
    photos: Sequence[PhotoFeatures[np.int8]], groups: Sequence[Group], codebook: References
) -> Signature:
    """A signature for each of the largest groups of like photos, from all their keypoints."""
    return np.stack(
        [
            codebook.signature(
                np.concatenate([v.descriptors for i in group.photos for v in photos[i].views]), 1
            )
            for group in groups[:MAX_SIGNATURES]
        ]
    )


def signature_baselines(
    places: Sequence[Signature],
    photos: Sequence[tuple[int, Projected]],
    codebook: References,
    assignments: int,
) -> list[NDArray[np.float32]]:
    """Each signature's usual similarity to photos of other places. Some resemble every photo."""
    counts = [len(signatures) for signatures in places]
    usual = baselines_of(
        np.concatenate(places),
        np.repeat(np.arange(len(places), dtype=np.int32), counts),
        np.stack([codebook.signature(descriptors, assignments) for _, descriptors in photos]),
        np.array([place for place, _ in photos], np.int32),
    )
    return np.split(usual, np.cumsum(counts)[:-1])


def find_look_alikes(
    places: Sequence[Signature], baselines: Sequence[NDArray[np.float32]], workers: Workers
) -> list[list[int]]:
    """For each place, the others whose main view is most like its own, among all places."""
    main, usual = np.stack([own[0] for own in places]), np.array([own[0] for own in baselines])
    runs = np.array_split(np.arange(len(places)), -(-len(places) // 500))

    def search(run: NDArray[np.intp]) -> list[list[int]]:
        orders = (np.argsort(usual - row, kind="stable") for row in similarities(main[run], main))
        return [
            order[order != own][:_LOOK_ALIKES].tolist()
            for own, order in zip(run, orders, strict=True)
        ]

    return [row for rows in workers.map("Seeking look-alikes", search, runs) for row in rows]
