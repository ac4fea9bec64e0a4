"""Training and exporting in one call, which is what `placeprint.train` does."""

import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from placeprint.errors import OptionError
from placeprint.training import AnyPath
from placeprint_export.commands.export import parse_size
from placeprint_export.exporting import check_request, export_model
from placeprint_trainer import training
from placeprint_trainer.options import Options, Ranking, Selection
from placeprint_trainer.parallel import Callback, Workers


def train_and_export(
    photos: AnyPath,
    model: AnyPath,
    run: AnyPath | None,
    seed: int,
    holdout: float,
    select: str,
    shortlist: str,
    route: bool,
    gps: bool,
    taught: AnyPath | Iterable[AnyPath],
    fresh: bool,
    max_size: int | str | None,
    budget_ms: float | None,
    progress: Callable[[str, int, int], object] | None,
) -> dict[str, Any]:
    try:
        files = [taught] if isinstance(taught, str | os.PathLike) else taught
        source, target, kept = Path(photos), Path(model), None if run is None else Path(run)
        options = Options(
            seed,
            holdout,
            Selection(select),
            Ranking(shortlist),
            gps,
            tuple(map(Path, files)),
            route,
            fresh,
        )
        limit = None if max_size is None else parse_size(str(max_size))
        check_request(target, budget_ms)
    except OptionError:
        raise
    except (TypeError, ValueError) as error:
        raise OptionError(
            f"An argument cannot be used ({error}). `placeprint train --help` lists the choices."
        ) from None
    with tempfile.TemporaryDirectory() as scratch:
        folder = kept or Path(scratch, "run")
        workers = Workers(None if progress is None else Callback(progress))
        report = training.train(source, folder, options, workers)
        export_model(folder, target, limit, budget_ms)
    return report.to_dict()
