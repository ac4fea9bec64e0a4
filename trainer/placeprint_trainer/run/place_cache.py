"""What training learns of each place by itself, kept in the run folder for the next training."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from placeprint_trainer.engine import Signature
from placeprint_trainer.run.marks import Marks
from placeprint_trainer.run.tensors import Tensors, keep_only, read_tensors, write_tensors
from placeprint_trainer.selection.library import PlaceKeypoints
from placeprint_trainer.selection.worth import Candidates

_SUFFIX = ".place"


@dataclass(frozen=True)
class PlaceFeatures:
    """What is learned of one place besides its main keypoints. See `TrainedPlace`."""

    signatures: Signature
    turning: PlaceKeypoints
    turning_signatures: Signature
    details: PlaceKeypoints
    edge_cells: NDArray[np.uint16]
    edge_counts: NDArray[np.int32]
    cells: NDArray[np.uint16]
    cell_counts: NDArray[np.int32]
    marks: Marks


class PlaceCache:
    """One file for each place, named by a digest of its photos, marks, vocabulary and options."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, key: str) -> tuple[Candidates, PlaceFeatures] | None:
        """None if it is missing or damaged."""
        try:
            tensors = read_tensors(self._path(key))
            candidates = Candidates(**_values(Candidates, tensors))
            return candidates, PlaceFeatures(**_values(PlaceFeatures, tensors))
        except (LookupError, OSError, ValueError):
            return None

    def write(self, key: str, candidates: Candidates, features: PlaceFeatures) -> None:
        tensors: Tensors = {}
        for name, value in (vars(candidates) | vars(features)).items():
            if isinstance(value, PlaceKeypoints):
                tensors |= {f"{name}.{part}": array for part, array in vars(value).items()}
            elif isinstance(value, Marks):
                tensors[name] = np.frombuffer(json.dumps(vars(value)).encode(), np.uint8)
            else:
                tensors[name] = value
        write_tensors(self._path(key), tensors)

    def keep_only(self, keys: Iterable[str]) -> None:
        keep_only(self._folder, _SUFFIX, map(self._path, keys))

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}{_SUFFIX}"


def _values(record: type[Candidates | PlaceFeatures], tensors: Tensors) -> dict[str, Any]:
    def value(name: str, kind: object) -> object:
        if kind is PlaceKeypoints:
            return PlaceKeypoints(
                *(tensors[f"{name}.{own.name}"] for own in fields(PlaceKeypoints))
            )
        return Marks(**json.loads(tensors[name].tobytes())) if kind is Marks else tensors[name]

    return {field.name: value(field.name, field.type) for field in fields(record)}
