"""Trials: models of all, half and a few of a set's places, each with the frames that it is shown.

The places that a model lacks are its strangers, so they are as hard as its own places.
"""

import json
import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from safetensors.numpy import load

from placeprint.atomic import write_atomically
from placeprint.model import Model
from placeprint.pictures.folders import files_by_place, photos_in
from placeprint.pictures.frames import Pixels
from placeprint_bench.drawn.collections import draw_collection
from placeprint_export.onnx_trees import pack_trees
from placeprint_trainer.engine import EDGES
from placeprint_trainer.options import Options
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.cut import cut_model, default_size, estimated_tree_bytes, plan_cut
from placeprint_trainer.run.folder import CACHE_FOLDER, claim, read_run
from placeprint_trainer.run.model_file import encode_model
from placeprint_trainer.training import train

DRAWN = "drawn"
_FEW = {1: 20, 2: 4, 5: 8}
"""The most models of a set that have so many places."""
_MOST_STRANGERS, _MOST_OWN = 50, 8
"""Frames for such a model: in all, and of each of its places."""


class Shown(NamedTuple):
    path: str
    part: str
    """The set's folder that it lies in, such as `test`, `test-night` or `unknown`."""
    places: list[str]
    """Those of the model that it shows."""
    overlapping: list[str]
    """For a stranger: the model's places that it truly shows a part of. These count for nothing."""


@dataclass(frozen=True)
class Trial:
    set: str
    kind: str
    """`all`, `half`, a number of places, or a kind of drawn look-alikes."""
    lean: bool
    """Its model has 20 kB a place and 150 kB more, in place of the default size."""
    path: str
    frames: list[Shown]

    def rungs(self) -> list[dict[str, Any]]:
        return list(Model(Path(self.path).read_bytes()).manifest["settings"]["rungs"])

    def model(self, settings: dict[str, Any] | None = None, scorer: bytes = b"") -> bytes:
        """With these settings changed, and with this scorer in place of its own.

        It lists no twins, since training found those with a scorer that has seen every set.
        """
        data = Path(self.path).read_bytes()
        manifest, arrays = Model(data).manifest, load(data)
        manifest["twins"] = []
        manifest["settings"] |= settings or {}
        if scorer:
            arrays["scorer"] = np.frombuffer(scorer, np.uint8)
        return encode_model(manifest, arrays)


def read_trials(folder: Path) -> list[Trial] | None:
    """Those that `real_trials` or `drawn_trials` has finished in a folder."""
    if not (folder / "trials.json").is_file():
        return None
    rows = json.loads((folder / "trials.json").read_text("utf-8"))
    return [Trial(**row | {"frames": [Shown(*frame) for frame in row["frames"]]}) for row in rows]


def real_trials(photos: Path, folder: Path) -> list[Trial]:
    """Of the set in `photos`. They are made in `folder`, unless they are there."""
    if (trials := read_trials(folder)) is not None:
        return trials
    places, trials = list(files_by_place(photos / "train")), []
    for number, (kind, kept) in enumerate(_subsets(places)):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            some, run = Path(scratch, "photos"), Path(scratch, "run") if number else folder / "run"
            some.mkdir()
            for place in kept:
                (some / place).symlink_to((photos / "train" / place).resolve())
            if number:  # the first has every place, and so has found all the keypoints
                with claim(run):
                    cache = folder / "run" / CACHE_FOLDER
                    shutil.copytree(cache, run / CACHE_FOLDER, copy_function=os.link)
            train(some, run, Options(fresh=True), Workers(threads=1))
            frames = _frames(photos, kept, kind, np.random.default_rng(number))
            for lean in (False, True)[: 1 + (number < 2)]:
                path = _export(run, folder / f"{number}{'-lean' * lean}.places", lean)
                trials.append(Trial(photos.name, kind, lean, str(path), frames))
    shutil.rmtree(folder / "run")
    return _finish(folder, trials)


def drawn_trials(number: int, folder: Path) -> list[Trial]:
    if (trials := read_trials(folder)) is not None:
        return trials
    kind, collection = draw_collection(number)
    for place, photos in collection.training.items():
        for shot, photo in enumerate(photos):
            _save(folder / "train" / place / f"{shot}.jpg", photo)
    frames = [
        Shown(str(_save(folder / "test" / f"{shot}.jpg", frame)), "test", places, [])
        for shot, (frame, places) in enumerate(collection.frames)
    ]
    train(folder / "train", folder / "run", Options(fresh=True), Workers(threads=1))
    lean = number % 5 == 4
    path = _export(folder / "run", folder / "model.places", lean)
    shutil.rmtree(folder / "run")
    return _finish(folder, [Trial(DRAWN, kind, lean, str(path), frames)])


def _subsets(places: list[str]) -> Iterator[tuple[str, list[str]]]:
    yield "all", places
    yield from (("half", places[first::2]) for first in range(2))
    for size, most in _FEW.items():
        order = np.random.default_rng(size).permutation(places).tolist()
        starts = range(0, len(places) - size + 1, size)[:most]
        yield from ((str(size), sorted(order[first : first + size])) for first in starts)


def overlaps_in(photos: Path) -> dict[str, set[str]]:
    """For each place of a set, the others that truly show a part of it."""
    listed = tomllib.loads((Path(__file__).parent / "same_places.toml").read_text("utf-8"))
    own, places = listed.get(photos.name, {}), list(files_by_place(photos / "train"))
    groups = [*own.get("same", []), *zip(places, places[1:] * own.get("path", 0), strict=False)]
    return {p: {other for group in groups if p in group for other in group} for p in places}


def _frames(photos: Path, kept: Sequence[str], kind: str, rng: np.random.Generator) -> list[Shown]:
    overlaps, own, strangers = overlaps_in(photos), [], []
    for part in sorted(photos.glob("test*")):
        for place, paths in files_by_place(part).items():
            if place in kept:
                step = -(-len(paths) // _MOST_OWN) if kind.isdigit() else 1
                own += [Shown(str(path), part.name, [place], []) for path in paths[::step]]
            else:
                near = sorted(overlaps[place].intersection(kept))
                strangers += [Shown(str(path), part.name, [], near) for path in paths]
    if (photos / "unknown").is_dir():
        strangers += [Shown(str(path), "unknown", [], []) for path in photos_in(photos / "unknown")]
    chosen = rng.permutation(len(strangers))[: _MOST_STRANGERS if kind.isdigit() else None]
    return own + [strangers[number] for number in sorted(chosen)]


def _export(run_folder: Path, path: Path, lean: bool) -> Path:
    """As `placeprint export` does, but without its checks, which take longer than the rest."""
    run = read_run(run_folder)
    size = 150_000 + 20_000 * len(run.places) if lean else default_size(run)
    cut = plan_cut(run, size, estimated_tree_bytes(run))
    trees = pack_trees(run.ensemble.leading(cut.trees), run.profile_edges.shape[1] * (EDGES + 1))
    write_atomically(path, cut_model(run, cut, trees), durable=False)
    return path


def _save(path: Path, pixels: Pixels) -> Path:
    jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
    write_atomically(path, jpeg.tobytes(), durable=False)
    return path


def _finish(folder: Path, trials: list[Trial]) -> list[Trial]:
    write_atomically(folder / "trials.json", json.dumps([*map(asdict, trials)]).encode())
    return trials
