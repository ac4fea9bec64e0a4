"""PCA and the k-NN voting classifier: Gao and Lim, sections 3 and 3.1."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.decomposition import PCA

from placeprint_bench.papers.neighbours import Neighbours
from placeprint_bench.papers.photo_set import Descriptors, Photos

DIMENSIONS = 56
NEIGHBOURS = 1
"""The k of the vote, which the paper leaves open."""


def fit_reduction(photos: Photos) -> Callable[[Photos], Photos]:
    pooled = np.concatenate(photos.descriptors)
    pca = PCA(min(DIMENSIONS, len(pooled)), svd_solver="covariance_eigh").fit(pooled)
    mean, axes = pca.mean_, pca.components_.T
    return lambda some: Photos([(photo - mean) @ axes for photo in some.descriptors], some.labels)


class VotingClassifier:
    """Each of a photo's descriptors votes for the places of its k nearest exemplars."""

    def __init__(self, exemplars: Sequence[Descriptors], k: int = NEIGHBOURS) -> None:
        self._places = np.repeat(np.arange(len(exemplars)), [len(place) for place in exemplars])
        self._neighbours = Neighbours(np.concatenate(exemplars))
        self._k = k

    def __call__(self, photo: Descriptors) -> int:
        nearest = self._neighbours.query(photo, self._k)
        return int(np.bincount(self._places[nearest[nearest >= 0]], minlength=1).argmax())
