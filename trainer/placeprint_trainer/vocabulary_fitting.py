"""Fitting the vocabulary to a sample of photos, with scikit-learn."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from placeprint_trainer.engine import DIMENSIONS, Projector
from placeprint_trainer.settings import Settings
from placeprint_trainer.views.keypoints import PhotoFeatures, extract_features
from placeprint_trainer.views.textures import texture
from placeprint_trainer.vocabulary import Vocabulary

WORDS = 512
"""With 256, a frame's keypoints crowd each word, and the shortlist misses twice as often."""
BACKGROUND = 1024
_BACKGROUND_PER_PLACE = 24
_NOISE_FLOOR = 0.5
"""Regularizes the whitening: this share of the mean variance is added to each variance."""
_FLATTENING = 0.3
"""A power on PCA's variances. It evens them a little, so that 4 bits suit every dimension."""


@functools.cache
def generic_features(index: int, settings: Settings) -> PhotoFeatures[np.uint8]:
    picture = texture(np.random.default_rng(index), 640, 480, shapes=1500)
    return extract_features(picture, 2, [index], settings)


def twin_differences(photo: PhotoFeatures[np.uint8]) -> NDArray[np.float32]:
    """(n, 128): how the descriptor of one spot differs between a photo and its views."""

    def coordinates(poses: NDArray[np.float32]) -> NDArray[np.float32]:
        angles = poses[:, 3]
        return np.column_stack(
            [poses[:, :2] / 3, 3 * np.log(poses[:, 2]), 2 * np.cos(angles), 2 * np.sin(angles)]
        )

    own = photo.views[0]
    index = KDTree(coordinates(own.poses))
    differences = []
    for view in photo.views[1:4]:
        gaps, twins = index.query(coordinates(view.poses), distance_upper_bound=1.3)
        found = np.isfinite(gaps)
        differences.append(
            view.descriptors[found].astype(np.float32) - own.descriptors[twins[found]]
        )
    return np.concatenate(differences)


def fit_projection(
    descriptors: NDArray[np.uint8], differences: NDArray[np.float32]
) -> tuple[NDArray[np.int16], NDArray[np.int32]]:
    """PCA, after whitening by how one point's descriptor varies between views."""
    noise = (differences.T @ differences).astype(np.float64) / len(differences)
    variances, axes = np.linalg.eigh(noise)
    whitening = axes * (variances + _NOISE_FLOOR * variances.mean()) ** -0.5
    pca = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit(descriptors @ whitening)
    matrix = (pca.components_ * pca.explained_variance_[:, None] ** -_FLATTENING) @ whitening.T
    matrix = np.rint(matrix * (4096 / np.abs(matrix).max()))
    offset = np.rint(matrix @ descriptors.mean(0))
    return np.ascontiguousarray(matrix, np.int16), offset.astype(np.int32)


def flipped(descriptors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The descriptors of the picture with top and bottom swapped."""
    return descriptors.reshape(-1, 4, 4, 8)[:, ::-1, :, -np.arange(8)].reshape(-1, 128)


def negative(descriptors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The descriptors of the picture's negative, turned half round."""
    return descriptors.reshape(-1, 16, 8)[:, ::-1].reshape(-1, 128)


def fit_vocabulary(
    photos: Sequence[PhotoFeatures[np.uint8]],
    generic: Sequence[PhotoFeatures[np.uint8]],
    places: int,
    rng: np.random.Generator,
) -> Vocabulary:
    def sample(pictures: Sequence[PhotoFeatures[np.uint8]]) -> NDArray[np.uint8]:
        return rng.permutation(
            np.concatenate([picture.views[0].descriptors[:800] for picture in pictures])
        )

    own, other = sample(photos), sample(generic)
    pool = rng.permutation(np.concatenate([own, other]))[:40_000]
    differences = np.concatenate([twin_differences(photo) for photo in (*photos, *generic)])
    matrix, offset = fit_projection(pool, differences)
    projector = Projector(matrix, offset)

    kmeans = KMeans(WORDS, init="random", n_init=1, max_iter=10, random_state=rng.integers(2**31))
    centres = kmeans.fit(projector(pool).astype(np.float32)).cluster_centers_

    # A place's own keypoints in the background would be their own rivals, so each gives few. The
    # rest are from flipped pictures and negatives, which have their grain, or are generic.
    real = own[: min(_BACKGROUND_PER_PLACE * places, len(own) // 20, BACKGROUND)]
    third = (BACKGROUND - len(real)) // 3
    altered = own[len(real) :][: 2 * third]
    background = np.concatenate([real, flipped(altered[::2]), negative(altered[1::2]), other])[
        :BACKGROUND
    ]
    return Vocabulary(matrix, offset, np.rint(centres).astype(np.int8), projector(background))
