"""Distance profiles: Chin and Suter, section 3."""

import numpy as np
from numpy.typing import NDArray

from placeprint_bench.papers.photo_set import Descriptors, squared_distances

BINS = 15


def distance_profiles(
    references: Descriptors, photo: Descriptors, bins: int = BINS
) -> NDArray[np.float32]:
    """(references, bins): equations 1 to 3, with equal bins over [0, 2]. The last includes 2."""
    distances = squared_distances(references, photo)
    distances *= bins / 2
    cells = distances.astype(np.intp).clip(0, bins - 1) + bins * np.arange(len(references))[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(references) * bins)
    return (counts.reshape(-1, bins) / len(photo)).astype(np.float32)
