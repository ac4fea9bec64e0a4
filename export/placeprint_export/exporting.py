"""From a run folder to a model file that has been loaded and checked."""

import functools
import math
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from onnx import load_from_string
from onnxruntime import InferenceSession

from placeprint import _core
from placeprint.atomic import write_atomically
from placeprint.errors import ModelError, OptionError
from placeprint.forest import Forest
from placeprint.model import MAX_BYTES, Model, is_model
from placeprint.pictures.frames import Pixels, as_frame
from placeprint_export.onnx_trees import pack_trees
from placeprint_trainer.engine import EDGES, Engine, in_steps
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.cut import Cut, cut_model, default_cut, least_size, plan_cut
from placeprint_trainer.run.folder import read_run
from placeprint_trainer.run.origin import bring_up_to_date
from placeprint_trainer.settings import Rung
from placeprint_trainer.views.textures import texture

_CHECKED_PICTURES, _CHECKED_CANDIDATES = 3, 200
_DISAGREEMENT = (
    "The runtime's scores differ from the trainer's, so no model was written. "
    "Reinstall placeprint and onnxruntime, and train again."
)


def export_model(
    folder: Path,
    path: Path,
    max_size: int | None = None,
    budget_ms: float | None = None,
    on_stale: Callable[[str], None] = lambda message: None,
) -> Model:
    """Write the model to `path`, in at most `max_size` bytes. A failure leaves `path` as it was."""
    check_request(path, budget_ms)
    run = bring_up_to_date(read_run(folder), folder, on_stale)
    features = run.profile_edges.shape[1] * (EDGES + 1)

    @functools.cache
    def packed(trees: int) -> bytes:
        return pack_trees(run.ensemble.leading(trees), features)

    if max_size is None:
        cut = default_cut(run)
    elif max_size < (least := least_size(run, lambda trees: len(packed(trees)))):
        raise ModelError(
            f"{folder}: cannot be cut to {max_size} bytes. The least is {least} bytes: "
            f"give --max-size {math.ceil(least / 1000)}kB or more, or train on fewer places."
        )
    else:
        cut = plan_cut(run, min(max_size, MAX_BYTES), lambda trees: len(packed(trees)))
    check_votes(run, cut, packed(cut.trees))
    settings = replace(run.settings, budget_ms=budget_ms or run.settings.budget_ms)
    model = Model(cut_model(replace(run, settings=settings), cut, packed(cut.trees)), path)
    check_scorer(model)
    if cut.network:
        check_network(run.network, texture(np.random.default_rng(0), 320, 240))
    write_atomically(path, model.data)
    return model


def check_request(path: Path, budget_ms: float | None) -> None:
    if budget_ms is not None and not 0 < budget_ms <= 1e9:
        raise OptionError(
            f"The budget is {budget_ms}. Give a finite number of milliseconds above 0."
        )
    if path.is_file() and path.stat().st_size and not is_model(path):
        raise ModelError(f"{path}: exists and is not a model, so it stays. Give another name.")


def check_votes(run: Run, cut: Cut, packed_trees: bytes) -> None:
    """On the stored trees, onnxruntime and the engine must vote exactly as the trainer does."""
    weighted = replace(
        run, settings=replace(run.settings, tree_weight=1.0, rungs=(Rung(400, vote=True),))
    )
    data = cut_model(weighted, cut._replace(blocks=[0] * len(run.places)), packed_trees)
    own = Engine(data)
    engines = (
        own,
        Engine(data, Forest(own.model.core.trees())),
        Engine(data, run.ensemble.leading(cut.trees).vote),
    )
    for seed in range(_CHECKED_PICTURES):
        frame = as_frame(texture(np.random.default_rng(seed), 320, 240), 0)
        if len({tuple(engine.cues(frame)[1]) for engine in engines}) > 1:
            raise ModelError(_DISAGREEMENT)


def check_scorer(model: Model) -> None:
    """The engine must walk the scorer exactly as onnxruntime does, with missing values too."""
    rng, onnx = np.random.default_rng(0), zlib.decompress(_core.SCORER)
    shape = _CHECKED_CANDIDATES, len(_core.MEASUREMENTS)
    rows = np.where(rng.random(shape) < 0.2, np.nan, rng.lognormal(0, 2, shape)).astype(np.float32)
    inputs = [
        [*_core.MEASUREMENTS].index(name) for name in load_from_string(onnx).doc_string.split()
    ]
    forest, steps = Forest(onnx), in_steps(rows[:, inputs])
    expected = [forest(row[None])[0] / _core.LOG_ODDS_STEPS for row in steps]
    if _core.log_odds(model.core, rows).tolist() != expected:
        raise ModelError(_DISAGREEMENT)


def check_network(onnx: bytes, picture: Pixels, simd: str | None = None) -> None:
    """The engine must give onnxruntime's worths exactly, and its descriptors but for rounding."""
    levels, descriptors, worths = _core.Network(onnx, simd).run(picture, *picture.shape[::-1])
    level = levels[None, None, 1:-1, 1:-15].clip(0, 127).astype(np.float32)
    cells = InferenceSession(onnx).run(["cells"], {"level": level})[0][0].transpose(1, 2, 0)
    values = cells[..., : _core.DIMENSIONS]
    scaled = values * _core.CELL_LENGTH / np.linalg.norm(values, axis=2, keepdims=True)
    if (cells[..., _core.DIMENSIONS] != worths).any() or (abs(scaled - descriptors) > 0.51).any():
        raise ModelError(_DISAGREEMENT)
