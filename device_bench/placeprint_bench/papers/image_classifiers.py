"""One classifier for each place, on its discriminative keypoints: Chin and Suter, section 5."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from placeprint_bench.papers.photo_set import Descriptors, Photos, squared_distances
from placeprint_trainer.selection.boosted_keypoints import WeakLearners, boost_keypoints

KEYPOINTS = 100
# Left open by the paper, and bounded so that sets of thousands of photos stay within minutes.
_CANDIDATES, _POSITIVES, _NEGATIVES = 1500, 60, 300


@dataclass(frozen=True)
class ImageClassifier:
    keypoints: Descriptors
    learners: WeakLearners
    tree: KDTree

    def by_search(self, photo: Descriptors) -> float:
        return self.learners.confidence(squared_distances(self.keypoints, photo).min(1))

    def by_tree(self, photo: Descriptors) -> float:
        """Each of the photo's descriptors finds its nearest keypoint, and counts for it alone."""
        reach = np.sqrt(max(self.learners.thresholds.max(), 0))
        distances, nearest = self.tree.query(photo, eps=1, distance_upper_bound=2 * reach)
        least = np.full(len(self.keypoints) + 1, np.inf)
        np.minimum.at(least, nearest, distances**2)
        return self.learners.confidence(least[:-1])


def train_classifier(photos: Photos, place: int) -> ImageClassifier:
    rng = np.random.default_rng(place)
    candidates = rng.permutation(photos.pooled(place))[:_CANDIDATES]
    own = rng.permutation(np.flatnonzero(photos.labels == place))[:_POSITIVES]
    rest = rng.permutation(np.flatnonzero(photos.labels != place))[:_NEGATIVES]
    least = np.column_stack(
        [squared_distances(photos.descriptors[i], candidates).min(0) for i in (*own, *rest)]
    )
    learners = boost_keypoints(least, np.arange(least.shape[1]) < len(own), KEYPOINTS)
    keypoints = candidates[learners.keypoints]
    return ImageClassifier(keypoints, learners, KDTree(keypoints))


def classify(
    classifiers: Sequence[ImageClassifier], places: Iterable[int], photo: Descriptors, kd_tree: bool
) -> int:
    """The most confident of `places`."""
    score = ImageClassifier.by_tree if kd_tree else ImageClassifier.by_search
    return max(places, key=lambda place: score(classifiers[place], photo))
