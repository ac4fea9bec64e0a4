"""The keypoints of a photo and of its synthetic views, from the runtime's own extractor."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from placeprint.pictures.frames import Pixels
from placeprint_trainer import engine
from placeprint_trainer.engine import TRAINING_VIEWS, Projector, Value, View, working_size
from placeprint_trainer.photos.sources import NO_SOURCE, Source
from placeprint_trainer.settings import Settings

RECIPE = 6
"""Names cached keypoints. Raise it with any change to SIFT, the views or the reading of files."""
SOURCE_SIDE = 1280
"""Photos are read at this size or more, so that a view from nearer shows real detail."""
_VIEWS_PER_PLACE = 24


@dataclass(frozen=True)
class PhotoFeatures(Generic[Value]):
    size: tuple[int, int]
    """Of the working picture."""
    views: tuple[View[Value], ...]
    """The photo itself, and then its training views."""
    turning: tuple[View[Value], ...]
    """Fewer keypoints of the same views, at their own angles. They find a frame that is turned."""
    details: View[Value]
    """Keypoints that are too fine for the working picture, if the photo is large enough to show
    them. They find a frame from close up."""
    edge_map: NDArray[np.uint16]
    jpeg: NDArray[np.uint8]
    """The picture, no larger than its working size, for calibration to show the engine. A photo
    that was taught on a device has none."""
    source: Source = NO_SOURCE
    """Where it lies in its file, if it has one."""
    path: Path | None = None
    taught_cells: NDArray[np.uint16] | None = None

    def picture(self) -> Pixels:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_GRAYSCALE))

    def cells(self) -> NDArray[np.uint16]:
        """What a model stores of the network's cells."""
        if self.taught_cells is not None:
            return self.taught_cells
        return engine.find_cells(self.picture(), self.size)


def views_per_photo(photos: int) -> int:
    """Real photos are better than synthetic views, so a place with many needs few."""
    return max(1, min(TRAINING_VIEWS, _VIEWS_PER_PLACE // photos))


def extract_features(
    pixels: Pixels, count: int, seed: list[int], settings: Settings
) -> PhotoFeatures[np.uint8]:
    """The photo and `count` training views. Fewer views are a prefix of more."""
    size = working_size(pixels.shape[1], pixels.shape[0], settings.side, settings.enlargement)
    found = engine.describe_views(pixels, size, count, engine.seed_of(*seed))
    small = (
        cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        if size[0] < pixels.shape[1]
        else pixels
    )
    jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 80))[1]
    return PhotoFeatures(size, *found, jpeg)


def project(features: PhotoFeatures[np.uint8], projector: Projector) -> PhotoFeatures[np.int8]:
    upright, turning, (details,) = (
        tuple(View(v.poses, projector(v.descriptors), v.sightings, v.printed) for v in views)
        for views in (features.views, features.turning, (features.details,))
    )
    return replace(
        cast(PhotoFeatures[Any], features), views=upright, turning=turning, details=details
    )
