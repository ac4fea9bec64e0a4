"""What training leaves for the exporter, which can cut it to any size and calibrate the cut."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from placeprint.settings import Settings
from placeprint_trainer.library import PlaceKeypoints
from placeprint_trainer.packing import Poses, Projected
from placeprint_trainer.shortlist.ensemble import Ensemble
from placeprint_trainer.shortlist.signatures import Signature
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


@dataclass(frozen=True)
class Probe:
    """The keypoints of one picture, kept to calibrate on."""

    place: int
    """Or -1, for a mirror image, which is a stranger to every place."""
    held_out: bool
    """A view that nothing was trained on, rather than a training photo, which is only of use as a
    stranger to the other places."""
    size: tuple[int, int]
    poses: Poses
    descriptors: Projected


@dataclass(frozen=True)
class Run:
    settings: Settings
    """Calibrated for the default size."""
    vocabulary: Vocabulary
    references: Projected
    """The codebook, and then the library keypoints that boosting chose."""
    profile_edges: NDArray[np.int16]
    ensemble: Ensemble
    places: list[TrainedPlace]
    probes: list[Probe]
