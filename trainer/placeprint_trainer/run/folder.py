"""The run folder: a marker, a lock, two caches and one file of arrays (docs/format.md)."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from placeprint.atomic import PARTIAL, write_atomically
from placeprint.errors import RunError, cause
from placeprint.pictures.folders import RUN_MARKER
from placeprint_trainer.run.contents import Run, TrainedPlace
from placeprint_trainer.run.history import decode_history
from placeprint_trainer.run.marks import Marks
from placeprint_trainer.run.tensors import LITTER, Tensors, read_tensors, write_tensors
from placeprint_trainer.selection.library import PlaceKeypoints, starts_of
from placeprint_trainer.settings import LADDER, TWO_PASSES, decode_settings
from placeprint_trainer.shortlist.ensemble import Ensemble, Tree
from placeprint_trainer.vocabulary import Vocabulary

FORMAT = 3
RUN_FILE = "run.safetensors"
CACHE_FOLDER = "keypoints"
PLACES_FOLDER = "places"
UNFINISHED = "unfinished.txt"
"""Stays behind when a training is killed or fails, beside whatever run was there before."""
_PLACE_ARRAYS = ("signatures", "baselines", "turning_signatures", "turning_baselines",
                 "edge_cells", "edge_counts", "cell_words", "cell_counts", "strangers")  # fmt: skip
_LOCK = ".lock"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", _LOCK}


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Make `folder` a run folder if it is new or empty, and keep other trainings out of it."""
    try:
        if folder.exists() and not (folder / RUN_MARKER).exists():
            names = {path.name for path in folder.iterdir() if path.suffix != PARTIAL}
            if names - _LITTER:
                raise RunError(
                    f"{folder}: holds other files and is not a run folder. "
                    "Give a new or empty folder."
                )
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK)
        lock.acquire(timeout=0)
    except Timeout as error:
        raise RunError(
            f"{folder}: is in use by another training. Wait for it, or give another folder."
        ) from error
    except OSError as error:
        raise RunError(
            f"{folder}: cannot be a run folder ({cause(error)}). Give another folder."
        ) from error
    try:
        if not (folder / RUN_MARKER).exists():
            write_atomically(folder / RUN_MARKER, b"A run folder, written by `placeprint train`.\n")
        for path in (*folder.glob(f".{RUN_FILE}.*{PARTIAL}"), *folder.glob(LITTER)):
            path.unlink()
        write_atomically(folder / UNFINISHED, b"A training was started and has not finished.\n")
        yield
        (folder / UNFINISHED).unlink(missing_ok=True)
    finally:
        lock.release()


def write_run(run: Run, folder: Path) -> None:
    manifest = {
        "format": FORMAT,
        "settings": asdict(run.settings),
        "places": [[place.name, place.info, place.quality] for place in run.places],
        "twins": run.twins,
        "extractor": run.extractor,
        "marks": [vars(place.marks) for place in run.places],
        "route": run.route,
        "history": run.history and vars(run.history),
    }
    tensors: Tensors = {
        "manifest": np.frombuffer(json.dumps(manifest, sort_keys=True).encode(), np.uint8),
        "references": run.references,
        "network": np.frombuffer(run.network, np.uint8),
        "profile_edges": run.profile_edges,
        **{f"vocabulary.{name}": array for name, array in vars(run.vocabulary).items()},
    }
    _join(tensors, "keypoints", [vars(place.keypoints) for place in run.places])
    _join(tensors, "turning", [vars(place.turning) for place in run.places])
    _join(
        tensors, "places", [{name: getattr(p, name) for name in _PLACE_ARRAYS} for p in run.places]
    )
    _join(tensors, "trees", [tree._asdict() for tree in run.ensemble.trees])
    write_tensors(folder / RUN_FILE, tensors)


def read_run(folder: Path) -> Run:
    if not (folder / RUN_FILE).is_file():
        state = (
            "has not finished training" if (folder / RUN_MARKER).exists() else "is not a run folder"
        )
        raise RunError(f"{folder}: {state}. Make one with `placeprint train PHOTOS -o RUN`.")
    try:
        tensors = read_tensors(folder / RUN_FILE)
        manifest = json.loads(tensors["manifest"].tobytes())
        if manifest["format"] > FORMAT:
            raise RunError(
                f"{folder}: has format {manifest['format']}, which is newer than this "
                f"placeprint's {FORMAT}. Upgrade placeprint."
            )
        for migrate in (_from_format_1, _from_format_2)[manifest["format"] - 1 :]:
            migrate(manifest, tensors)
        columns = (_split(tensors, group) for group in ("keypoints", "turning", "places"))
        marked = manifest.get("marks", [{}] * len(manifest["places"]))
        places = [
            TrainedPlace(
                name,
                info,
                quality,
                PlaceKeypoints(**own),
                turning=PlaceKeypoints(**turning),
                marks=Marks(**marks),
                **rest,
            )
            for (name, info, quality), marks, own, turning, rest in zip(
                manifest["places"], marked, *columns, strict=True
            )
        ]
        return Run(
            decode_settings(manifest["settings"]),
            Vocabulary(**_named(tensors, "vocabulary")),
            tensors["references"],
            tensors["profile_edges"],
            Ensemble([Tree(**tree) for tree in _split(tensors, "trees")], len(places)),
            places,
            [(a, b) for a, b in manifest["twins"]],
            manifest["extractor"],
            manifest.get("route", ()),
            tensors["network"].tobytes(),
            decode_history(manifest.get("history") or {}),
        )
    except (LookupError, OSError, TypeError, ValueError) as error:
        raise RunError(f"{folder / RUN_FILE}: is damaged ({cause(error)}). Train again.") from error


def _from_format_1(manifest: dict[str, Any], tensors: Tensors) -> None:
    """It has keypoints of extractor 1, which all turn."""
    manifest |= {"twins": [], "extractor": 1}
    starts = starts_of([0] * len(manifest["places"]))
    for name in [name for name in tensors if name.startswith(("keypoints.", "places."))]:
        empty = name.replace("keypoints.", "turning.").replace("places.", "places.turning_")
        tensors[empty], tensors[f"starts.{empty}"] = tensors[name][:0], starts


def _from_format_2(manifest: dict[str, Any], tensors: Tensors) -> None:
    """It has no edge maps, network or strangers' evidence. Its bars and rungs are not of use."""
    manifest["places"] = [row[:3] for row in manifest["places"]]
    rungs = TWO_PASSES if manifest["extractor"] == 1 else LADDER
    manifest["settings"]["rungs"] = [asdict(rung) for rung in rungs]
    missing = [
        {
            "edge_cells": np.empty(0, np.uint16),
            "edge_counts": np.zeros(photos, np.int32),
            "cell_words": np.empty(0, np.uint16),
            "cell_counts": np.zeros(photos, np.int32),
            "strangers": np.full(3, np.nan, np.float32),
        }
        for photos in np.diff(tensors["starts.keypoints.photo_sizes"])
    ]
    _join(tensors, "places", missing)
    tensors["network"] = np.empty(0, np.uint8)


def _join(tensors: Tensors, group: str, records: Sequence[Tensors]) -> None:
    """Lay each field of the records end to end, with where each record's rows start."""
    for name in records[0]:
        tensors[f"{group}.{name}"] = np.concatenate([record[name] for record in records])
        tensors[f"starts.{group}.{name}"] = starts_of([len(record[name]) for record in records])


def _split(tensors: Tensors, group: str) -> list[Tensors]:
    columns = {
        name: np.split(array, tensors[f"starts.{group}.{name}"][1:-1])
        for name, array in _named(tensors, group).items()
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _named(tensors: Tensors, group: str) -> Tensors:
    return {
        name.removeprefix(f"{group}."): array
        for name, array in tensors.items()
        if name.startswith(f"{group}.")
    }
