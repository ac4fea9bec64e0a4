"""A set's photos as the papers see them: a label and unit-length SIFT descriptors for each."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from placeprint._core import working_size
from placeprint.errors import ImageError
from placeprint.pictures.frames import as_frame
from placeprint.terminal import warn
from placeprint_bench.accuracy import Labelled
from placeprint_trainer.engine import find_keypoints
from placeprint_trainer.parallel import Workers
from placeprint_trainer.settings import Settings

KEYPOINTS = 500

Descriptors = NDArray[np.float32]
"""(n, dimensions)"""
Item = TypeVar("Item")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Photos:
    descriptors: list[Descriptors]
    labels: NDArray[np.intp]

    def pooled(self, place: int) -> Descriptors:
        return np.concatenate([self.descriptors[i] for i in np.flatnonzero(self.labels == place)])


def describe_photos(
    photos: Sequence[Labelled], places: Sequence[str], errors: list[str], workers: Workers
) -> Photos:
    """Photos that cannot be read are shown, added to `errors` and left out."""

    def describe(photo: Labelled) -> Descriptors | None:
        try:
            pixels = as_frame(photo.path, Settings.side).pixels
        except ImageError as error:
            warn(error)
            errors.append(str(error))
            return None
        size = working_size(pixels.shape[1], pixels.shape[0], Settings.side, Settings.enlargement)
        found = find_keypoints(pixels, size, KEYPOINTS, upright=False)[1].astype(np.float32)
        # No method is defined on a photo without keypoints, so a blank one gets a flat descriptor.
        found = found + 1e-3 if len(found) else np.ones((1, 128), np.float32)
        unit: Descriptors = found / np.linalg.norm(found, axis=1, keepdims=True)
        return unit

    pairs = zip(workers.map("Finding keypoints", describe, photos), photos, strict=True)
    read = [
        (found, places.index(photo.place))
        for found, photo in pairs
        if found is not None and photo.place
    ]
    return Photos([found for found, _ in read], np.array([label for _, label in read], np.intp))


def squared_distances(a: Descriptors, b: Descriptors) -> NDArray[np.float32]:
    """(len(a), len(b)): Chin and Suter's equation 2, for every pair."""
    products: NDArray[np.float32] = (-2 * a) @ b.T
    products += (a * a).sum(1)[:, None]
    products += (b * b).sum(1)
    return products


def answer_each(
    stage: str, method: Callable[[Item], Answer], items: Sequence[Item], workers: Workers
) -> tuple[list[Answer], float]:
    """The answers, and the mean milliseconds of one thread's processor time for each."""

    def timed(item: Item) -> tuple[Answer, float]:
        start = time.thread_time()
        return method(item), time.thread_time() - start

    timed_answers = workers.map(stage, timed, items)
    return [answer for answer, _ in timed_answers], 1000 * float(
        np.mean([s for _, s in timed_answers])
    )
