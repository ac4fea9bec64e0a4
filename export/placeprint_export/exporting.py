"""From a run folder to a model file that has been loaded and checked."""

import functools
import math
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from placeprint import _core
from placeprint.atomic import write_atomically
from placeprint.errors import ModelError, OptionError
from placeprint.matcher import Matcher
from placeprint.model import Model
from placeprint.model_file import MAX_BYTES, encode_model, is_model
from placeprint.recognizer import Recognizer
from placeprint_export.onnx_trees import pack_trees
from placeprint_trainer.calibration.chance import calibrate
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Probe
from placeprint_trainer.run.cut import cut_model, default_cut, least_size, plan_cut
from placeprint_trainer.run.folder import read_run
from placeprint_trainer.run.origin import bring_up_to_date
from placeprint_trainer.shortlist.ensemble import Ensemble

_CHECKED_PROBES = 40


def export_model(
    folder: Path,
    path: Path,
    max_size: int | None = None,
    budget_ms: float | None = None,
    on_stale: Callable[[str], None] = lambda message: None,
) -> Model:
    """Write the model to `path`, in at most `max_size` bytes. A failure leaves `path` as it was."""
    if budget_ms is not None and not 0 < budget_ms <= 1e9:
        raise OptionError(
            f"The budget is {budget_ms}. Give a finite number of milliseconds above 0."
        )
    if path.is_file() and path.stat().st_size and not is_model(path):
        raise ModelError(f"{path}: exists and is not a model, so it stays. Give another name.")
    trained = read_run(folder)
    run = bring_up_to_date(trained, folder, on_stale)
    features = run.profile_edges.shape[1] * (_core.EDGES + 1)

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
    model, ensemble = cut_model(run, cut, packed(cut.trees)), run.ensemble.leading(cut.trees)
    settings = (
        run.settings
        if max_size is None and run is trained
        else calibrate(model, ensemble.vote, run.probes, Workers())[0]
    )
    model = replace(model, settings=replace(settings, budget_ms=budget_ms or settings.budget_ms))

    data = encode_model(model)
    with tempfile.TemporaryDirectory() as scratch:
        write_atomically(Path(scratch, path.name or "model"), data, durable=False)
        check_parity(Recognizer(Path(scratch, path.name or "model")), model, ensemble, run.probes)
    write_atomically(path, data)
    return model


def check_parity(loaded: Recognizer, model: Model, ensemble: Ensemble, probes: list[Probe]) -> None:
    """The runtime, on the stored bytes, must score the probes exactly as the trainer does."""
    matchers = Matcher(loaded.model, loaded.forest), Matcher(model, ensemble.vote)
    workspace = _core.Workspace()
    for probe in probes[:_CHECKED_PROBES]:
        scores = []
        for matcher in matchers:
            rows = slice(model.settings.quick_keypoints)
            workspace.clear()
            workspace.load(probe.descriptors[rows], probe.poses[rows], *probe.size)
            cues = matcher.cues(workspace)
            assert cues is not None
            scores.append(
                np.concatenate(
                    [*cues, [matcher.verify(workspace, [max(probe.place, 0)])[0].evidence]]
                )
            )
        if not np.array_equal(scores[0], scores[1]):
            raise ModelError(
                "The runtime's scores differ from the trainer's, so no model was written. "
                "Reinstall placeprint and onnxruntime, and train again."
            )
