"""The bag of words with a linear classifier: Gao and Lim, section 3.2."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from placeprint_bench.papers.figure_of_merit import train_linear
from placeprint_bench.papers.neighbours import nearest_rows
from placeprint_bench.papers.photo_set import Descriptors, Photos

WORDS_PER_PLACE = 32


def histogram(photo: Descriptors, words: Descriptors) -> NDArray[np.float32]:
    """Word counts, scaled to unit length: the paper does not say which norm it uses."""
    counts = np.bincount(nearest_rows(photo, words, 1)[0][:, 0], minlength=len(words))
    scaled: NDArray[np.float32] = (counts / np.linalg.norm(counts)).astype(np.float32)
    return scaled


class BagOfWords:
    def __init__(self, selected: Sequence[Descriptors], photos: Photos) -> None:
        """The words come from each place's selected descriptors, and the histograms from all."""
        self.words = np.concatenate([_place_words(place) for place in selected])
        histograms = np.stack([histogram(photo, self.words) for photo in photos.descriptors])
        self._weights = train_linear(histograms, photos.labels, len(selected))

    def __call__(self, photo: Descriptors) -> int:
        return int(np.argmax(histogram(photo, self.words) @ self._weights[:-1] + self._weights[-1]))


def _place_words(descriptors: Descriptors) -> Descriptors:
    distinct = np.unique(descriptors, axis=0)
    if len(distinct) <= WORDS_PER_PLACE:
        return distinct
    words: Descriptors = (
        KMeans(WORDS_PER_PLACE, n_init=1, max_iter=20, random_state=0)
        .fit(descriptors)
        .cluster_centers_
    )
    return words
