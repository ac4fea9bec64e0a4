"""`placeprint.train`. The trainer is imported only when it is called."""

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from placeprint.errors import OptionError
from placeprint.extras import naming_train_extra

AnyPath: TypeAlias = str | os.PathLike[str]


def train(
    photos: AnyPath,
    model: AnyPath,
    *,
    run: AnyPath | None = None,
    seed: int = 0,
    holdout: float = 0.0,
    select: str = "pagerank",
    shortlist: str = "fused",
    route: bool = False,
    gps: bool = False,
    taught: AnyPath | Iterable[AnyPath] = (),
    max_size: int | str | None = None,
    budget_ms: float | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> dict[str, Any]:
    """Train on a folder of photos, write the model, and return what `train --json` prints.

    The options are those of `placeprint train` and `placeprint export`. Give `run` to keep the run
    folder, so that unchanged photos are skipped next time. `progress` is called with a stage's
    name, how much of it is done, and how much there is.
    """
    import tempfile
    from pathlib import Path

    with naming_train_extra():
        from placeprint_export.commands.export import parse_size
        from placeprint_export.exporting import check_request, export_model
        from placeprint_trainer import training
        from placeprint_trainer.options import Options, Ranking, Selection
        from placeprint_trainer.parallel import Callback, Workers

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
