"""Names a particular place in a camera frame, offline and within a fixed time."""

from placeprint.errors import CameraError, ImageError, ModelError, OptionError, PlaceprintError
from placeprint.map import Loop, Map, MapSighting
from placeprint.matches import Match, Pose, Spot
from placeprint.recognizer import Recognizer
from placeprint.result import Candidate, Learned, Result
from placeprint.sift import Keypoints, extract_sift
from placeprint.training import train
from placeprint.watcher import Sighting, Watcher

__all__ = [
    "CameraError",
    "Candidate",
    "ImageError",
    "Keypoints",
    "Learned",
    "Loop",
    "Map",
    "MapSighting",
    "Match",
    "ModelError",
    "OptionError",
    "PlaceprintError",
    "Pose",
    "Recognizer",
    "Result",
    "Sighting",
    "Spot",
    "Watcher",
    "extract_sift",
    "train",
]
