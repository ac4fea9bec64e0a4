"""What training leaves for the exporter, which can cut it to any size."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import EXTRACTOR, NETWORK, Projected, Signature
from placeprint_trainer.run.history import History
from placeprint_trainer.run.marks import Marks
from placeprint_trainer.selection.library import PlaceKeypoints
from placeprint_trainer.settings import Settings
from placeprint_trainer.shortlist.ensemble import Ensemble
from placeprint_trainer.vocabulary import Vocabulary


@dataclass(frozen=True)
class TrainedPlace:
    name: str
    info: dict[str, Any]
    quality: int
    keypoints: PlaceKeypoints
    """In order of worth."""
    signatures: Signature
    """One for each of the largest groups of like photos, largest first."""
    baselines: NDArray[np.float32]
    """What each signature scores against photos of other places."""
    turning: PlaceKeypoints
    """Keypoints at their own angles, in order of worth. Only a model with room holds them."""
    turning_signatures: Signature
    turning_baselines: NDArray[np.float32]
    edge_cells: NDArray[np.uint16]
    """Its photos' edge maps, end to end."""
    edge_counts: NDArray[np.int32]
    """(photos,): the cells of each. A photo with no edge map has 0."""
    cell_words: NDArray[np.uint16]
    cell_counts: NDArray[np.int32]
    """The same for the network's cells, in 16-bit words."""
    strangers: NDArray[np.float32] = field(default_factory=lambda: np.full(3, np.nan, np.float32))
    """Its evidence in its own mirror image, in the most similar other place, and in the third most
    similar. Each is NaN if it was not measured."""
    marks: Marks = field(default_factory=Marks)


@dataclass(frozen=True)
class Run:
    settings: Settings
    vocabulary: Vocabulary
    references: Projected
    """The codebook, and then the library keypoints that boosting chose."""
    profile_edges: NDArray[np.int16]
    ensemble: Ensemble
    places: list[TrainedPlace]
    twins: Sequence[tuple[int, int]] = ()
    """Pairs of places that cannot be told apart."""
    extractor: int = EXTRACTOR
    route: Sequence[int] = ()
    """The places in the order in which they are passed, if they are stops along a path."""
    network: bytes = NETWORK
    """The one that made the places' cells, or none."""
    history: History | None = None
