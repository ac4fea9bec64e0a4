"""Nearest neighbours among descriptors: exact among few, and approximate among many."""

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from placeprint_bench.papers.photo_set import Descriptors, squared_distances

EXACT_UP_TO = 20_000
_PROBES = 6
"""Among more, descriptors are filed in √n k-means cells, and a query searches this many."""
_CHUNK = 1 << 22


def nearest_rows(
    queries: Descriptors, stored: Descriptors, k: int
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """(queries, k) rows and squared distances, nearest first. Missing ones are infinitely far."""
    rows, distances = (
        np.zeros((len(queries), k), np.intp),
        np.full((len(queries), k), np.inf, np.float32),
    )
    step = max(1, _CHUNK // max(len(stored), 1))
    for first in range(0, len(queries), step):
        matrix = squared_distances(queries[first : first + step], stored)
        each = np.arange(len(matrix))
        for rank in range(min(k, len(stored))):  # for a small k, faster than partitioning
            best = matrix.argmin(1)
            rows[first + each, rank], distances[first + each, rank] = best, matrix[each, best]
            matrix[each, best] = np.inf
    return rows, distances


class Neighbours:
    def __init__(self, stored: Descriptors, exact_up_to: int = EXACT_UP_TO) -> None:
        self._centres = stored[:1]
        if len(stored) > exact_up_to:
            cells = int(np.sqrt(len(stored)))
            sample = np.random.default_rng(0).permutation(len(stored))[: 40 * cells]
            kmeans = KMeans(cells, init="random", n_init=1, max_iter=8, random_state=0)
            self._centres = kmeans.fit(stored[sample]).cluster_centers_
        self._members = _group(nearest_rows(stored, self._centres, 1)[0][:, 0], len(self._centres))
        self._cells = [stored[members] for members in self._members]

    def query(self, queries: Descriptors, k: int) -> NDArray[np.intp]:
        """(queries, k) rows of the stored descriptors, nearest first, and -1 for each missing."""
        probes = min(_PROBES, len(self._centres))
        visits = nearest_rows(queries, self._centres, probes)[0].ravel()
        rows, distances = (
            np.zeros((len(visits), k), np.int32),
            np.full((len(visits), k), np.inf, np.float32),
        )
        for members, cell, asking in zip(
            self._members, self._cells, _group(visits, len(self._cells)), strict=True
        ):
            if len(asking) and len(members):
                found, distances[asking] = nearest_rows(queries[asking // probes], cell, k)
                rows[asking] = members[found]
        rows[np.isinf(distances)] = -1
        best = np.argsort(distances.reshape(len(queries), -1), axis=1, kind="stable")[:, :k]
        return np.take_along_axis(rows.reshape(len(queries), -1), best, 1).astype(np.intp)


def _group(cells: NDArray[np.intp], count: int) -> list[NDArray[np.intp]]:
    return np.split(
        np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells, minlength=count))[:-1]
    )
